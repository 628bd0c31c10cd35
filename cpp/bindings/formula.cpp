#include "bindings/driver.hpp"
#include "eval/breaks.hpp"
#include "eval/jacobian.hpp"
#include "linalg/qr.hpp"
#include "methods/formula/formula_fit.hpp"

namespace cfr {
namespace {

Array array_of(const std::vector<double>& values) {
    return ArrayView(values.data(), length(values));
}

}  // namespace

void bind_formula(py::module_& module) {
    module.def("fit_formula", [](const Expression& expression, Places places,
                                 const std::vector<double>& start, const std::vector<double>& low,
                                 const std::vector<double>& high, const HeldData& held,
                                 const std::string& objective, std::uint64_t seed, double seconds) {
        const FormulaTask task{{expression, std::move(places)},
                               array_of(start),
                               {array_of(low), array_of(high)},
                               seed};
        const FormulaFit fit = [&] {
            const py::gil_scoped_release unlocked;
            return fit_formula(held.data(), find_objective(objective), task, seconds,
                               [] { return goes_on(); });
        }();
        return py::make_tuple(entries_to_python(fit.front.entries()), fit.noise, fit.stop_reason,
                              fit.iterations, fit.evaluations, fit.meets_constraints);
    });
    module.def("regular_inverse", [](const Matrix& r_factor, double least) {
        Matrix inverse = regular_inverse(r_factor, least);
        std::vector<double> lengths = row_norms(inverse);
        return std::tuple(std::move(inverse), std::move(lengths),
                          safe_norm(r_factor.col(r_factor.cols() - 1)));
    });
    module.def("jacobian", [](const Expression& expression, Places places, const Table& table) {
        const InputView inputs = view_of(table);
        const py::gil_scoped_release unlocked;
        return jacobian_of({expression, std::move(places)}, inputs);
    });
    module.def("break_error", [](const Expression& expression, const std::vector<Index>& places,
                                 const Table& inputs, const Array& target, const Array& scale) {
        const Formula formula(expression, {places});
        const InputView rows = view_of(inputs);
        expression.require_columns(rows.cols());
        const auto found = best_break(expression, places, rows, target, scale);
        return found ? found->error : kInfinity;
    });
    module.def("qr_update", [](Matrix r_factor, const Expression& expression, Places places,
                               const Table& inputs, const Column& target, const Column& scale) {
        const Formula formula(expression, std::move(places));
        Jacobian jacobian(formula, view_of(inputs));
        const py::gil_scoped_release unlocked;
        qr_update_with_table(r_factor, jacobian, view_of(target), view_of(scale));
        return r_factor;
    });
}

}  // namespace cfr
