#include "bindings/driver.hpp"
#include "bindings/options.hpp"
#include "fraction/certificate.hpp"
#include "fraction/printing.hpp"
#include "fraction/reading.hpp"
#include "methods/fraction/curve.hpp"
#include "methods/fraction/search.hpp"

namespace cfr {
namespace {

Fraction make_fraction(const Matrix& coefficients, const Mask& active, double base, int rounding) {
    Fraction fraction;
    fraction.coefficients = active.select(coefficients.array(), 0.0);
    fraction.active = active;
    fraction.form = {base, static_cast<Rounding>(rounding)};
    return fraction;
}

py::tuple search_fraction(const HeldData& held, const py::dict& options,
                          const Supervision& supervision) {
    FractionSearch search(held.data(), read_fraction_options(options));
    const Run run = drive_from_python(search, supervision);
    py::list front;
    for (const auto& [found, merit, was_chosen, is_kept] : search.result().entries()) {
        front.append(py::make_tuple(found.expression, found.certificate, merit.loss, merit.score,
                                    is_kept, found.fraction));
    }
    return py::make_tuple(run, front);
}

/// By the active coefficients, row by row, on the data's inputs as the search would see them.
Matrix jacobian(const Fraction& fraction, const HeldData& held) {
    const Sample sample(held.data(), find_objective("mse"), row_range(0, held.data().rows()));
    FractionCurve curve(fraction, fraction.active_slots(), sample);
    Matrix block(sample.padded_rows(), length(curve.slots()));
    curve.differentiate(curve.read(fraction), 0, block.rows(), Array::Ones(block.rows()), block);
    return block.topRows(sample.rows());
}

}  // namespace

void bind_fraction(py::module_& module) {
    module.attr("FRACTION_SAMPLE_ROWS") = kSearchRows;
    local_class<Fraction>(module, "Fraction")
        .def(py::init(&make_fraction))
        .def_readonly("coefficients", &Fraction::coefficients)
        .def_readonly("active", &Fraction::active)
        .def("expression", &to_expression)
        .def("jacobian", &jacobian)
        .def("certify",
             [](const Fraction& fraction, const Box& box) {
                 Effort unused;
                 return certify(fraction, box, box.middle(), unused);
             })
        .def("certified_range",
             [](const Fraction& fraction, const Box& box, double low, double high) {
                 const std::optional<Range> range = certified_range(fraction, box, {low, high});
                 return range ? std::optional(std::pair(range->low, range->high)) : std::nullopt;
             });
    module.def("to_fraction", &to_fraction);
    module.def("search_fraction", &search_fraction);
}

}  // namespace cfr
