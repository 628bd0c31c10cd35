#include "bindings/driver.hpp"
#include "fit/levenberg_marquardt.hpp"
#include "trees/tree_task.hpp"

namespace cfr {
namespace {

/// Rows on which to try the fast interpreter and the fitter by themselves.
class Workbench {
public:
    explicit Workbench(const HeldData& held)
        : rows_(held.data(), find_objective("mse"), row_range(0, held.data().rows())) {}

    template <class Scalar>
    py::array_t<Scalar> values(const Expression& expression, const Columns<Scalar>& table) const {
        expression.require_columns(rows_.table.inputs());
        const Program program(expression, rows_.table.inputs(), nullptr);
        Machine<Scalar> machine(program, table);
        machine.load(program.read(expression));
        py::array_t<Scalar> out(rows_.count());
        for (Index first = 0; first < rows_.count(); first += machine.kBlockRows) {
            const Index rows = std::min(machine.kBlockRows, table.rows() - first);
            std::copy_n(machine.forward(first, rows), std::min(rows, rows_.count() - first),
                        out.mutable_data() + first);
        }
        return out;
    }

    [[nodiscard]] py::array evaluate(const Expression& expression, bool single) const {
        return single ? py::array(values(expression, rows_.table.single))
                      : py::array(values(expression, rows_.table.full));
    }

    [[nodiscard]] Matrix jacobian(const Expression& expression) const {
        expression.require_columns(rows_.table.inputs());
        TreeCurve curve(expression, rows_.table, {false, false});
        const Vector parameters = curve.program().read(expression);
        Matrix block(rows_.table.padded_rows(), parameters.size());
        curve.differentiate(parameters, 0, block.rows(), Array::Ones(block.rows()), block);
        return block.topRows(rows_.count());
    }

    [[nodiscard]] Expression fit(Expression expression, int iterations, bool single) const {
        expression.require_columns(rows_.table.inputs());
        TreeCurve curve(expression, rows_.table, {single});
        Effort unused;
        LeastSquares problem(curve, rows_.loss, unused);
        const MarquardtSummary summary = levenberg_marquardt(
            problem, curve.program().read(expression), {iterations, 0.0}, Budget());
        curve.program().write(summary.point.parameters, expression);
        return expression;
    }

private:
    TreeRows rows_;
};

}  // namespace

void bind_workbench(py::module_& module) {
    local_class<Workbench>(module, "Workbench")
        .def(py::init<const HeldData&>())
        .def("evaluate", &Workbench::evaluate)
        .def("jacobian", &Workbench::jacobian)
        .def("fit", &Workbench::fit);
}

}  // namespace cfr
