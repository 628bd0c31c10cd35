#include <future>

#include "bindings/driver.hpp"
#include "formula/formula_fit.hpp"
#include "formula/triangle.hpp"

namespace cfr {
namespace {

Array array_of(const std::vector<double>& values) {
    return ArrayView(values.data(), length(values));
}

/// Runs a fit beside the caller, who listens for Ctrl-C. True if there was one.
bool fit_watched(const FormulaTask& task, Budget& budget, FormulaFit& fit) {
    bool interrupted = false;
    const py::gil_scoped_release unlocked;
    if (task.is_brief()) {
        fit = fit_formula(task, budget);
        return false;
    }
    auto running = std::async(std::launch::async, [&] { return fit_formula(task, budget); });
    while (running.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        const py::gil_scoped_acquire locked;
        if (PyErr_CheckSignals() != 0) {
            budget.set_deadline(0.0);
            if (PyErr_ExceptionMatches(PyExc_KeyboardInterrupt) == 0) {
                throw py::error_already_set();
            }
            PyErr_Clear();
            interrupted = true;
        }
    }
    fit = running.get();
    return interrupted;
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
            Budget budget;
            budget.set_deadline(seconds);
            FormulaFit fit;
            const bool interrupted = fit_watched(task, budget, fit);
            const char* reason = interrupted        ? "interrupted"
                                 : budget.expired() ? "time"
                                 : fit.converged    ? "converged"
                                                    : "stalled";
            return py::make_tuple(std::move(fit.expression), fit.loss, reason, fit.iterations,
                                  fit.evaluations);
        });
    module.def("regular_inverse", [](const Matrix& triangle, double least) {
        Matrix inverse = regular_inverse(triangle, least);
        std::vector<double> lengths(inverse.rows());
        for (Index j = 0; j < inverse.rows(); ++j) {
            lengths[j] = safe_norm(inverse.row(j).transpose());
        }
        const double residuals = safe_norm(triangle.col(triangle.cols() - 1));
        return std::tuple(std::move(inverse), lengths, residuals);
    });
    module.def("ranges_of", [](const Table& table) {
        const InputView inputs = view_of(table);
        Matrix ranges(inputs.cols(), 2);
        ranges.col(0).setConstant(kInfinity);
        ranges.col(1).setConstant(-kInfinity);
        // In blocks, so that a table in C order is read from memory once.
        for (Index first = 0; first < inputs.rows(); first += Jacobian::kBlockRows) {
            const auto block =
                inputs.middleRows(first, std::min(Jacobian::kBlockRows, inputs.rows() - first));
            ranges.col(0) = ranges.col(0).cwiseMin(block.colwise().minCoeff().transpose());
            ranges.col(1) = ranges.col(1).cwiseMax(block.colwise().maxCoeff().transpose());
        }
        return ranges;
    });
    module.def("jacobian", [](const Expression& expression, Places places, const Table& table) {
        const InputView inputs = view_of(table);
        const py::gil_scoped_release unlocked;
        return jacobian_of({expression, std::move(places)}, inputs);
    });
    module.def("absorb_rows", [](Matrix triangle, const Expression& expression, Places places,
                                 const Table& inputs, const Column& target, const Column& scale) {
        const Formula formula(expression, std::move(places));
        Jacobian jacobian(formula, view_of(inputs));
        const py::gil_scoped_release unlocked;
        absorb_table(triangle, jacobian, view_of(target), view_of(scale));
        return triangle;
    });
}

}  // namespace cfr
