#include "bindings/driver.hpp"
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
    module.def(
        "fit_formula",
        [](const Expression& expression, Places places, const std::vector<double>& start,
           const std::vector<double>& low, const std::vector<double>& high, const Table& inputs,
           const Column& target, const Column& weights, const Column& dy, RowLoss loss,
           const std::string& objective, std::uint64_t seed, double seconds) {
            Formula formula(expression, std::move(places));
            const Observations observed{view_of(target), view_of(weights), view_of(dy),
                                        std::move(loss)};
            const FormulaTask task{std::move(formula),
                                   array_of(start),
                                   {array_of(low), array_of(high)},
                                   view_of(inputs),
                                   observed,
                                   find_objective(objective),
                                   seed};
            FormulaFit fit = [&] {
                const py::gil_scoped_release unlocked;
                return fit_formula(task, seconds, [] { return goes_on(); });
            }();
            return py::make_tuple(std::move(fit.expression), fit.loss, fit.stop_reason,
                                  fit.iterations, fit.evaluations, fit.keeps_digits);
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
    module.def("absorb_rows", [](Matrix r_factor, const Expression& expression, Places places,
                                 const Table& inputs, const Column& target, const Column& scale) {
        const Formula formula(expression, std::move(places));
        Jacobian jacobian(formula, view_of(inputs));
        const py::gil_scoped_release unlocked;
        qr_update_with_table(r_factor, jacobian, view_of(target), view_of(scale));
        return r_factor;
    });
}

}  // namespace cfr
