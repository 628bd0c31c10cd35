#include "bindings/trees.hpp"

#include "bindings/options.hpp"
#include "expression/interval.hpp"
#include "expression/simplify.hpp"
#include "fit/levenberg_marquardt.hpp"

namespace cfr {
namespace {

/// Rows on which to try the fast interpreter and the fitter by themselves.
class Workbench {
public:
    explicit Workbench(const HeldData& held)
        : rows_(held.data(), find_objective("mse"), row_range(0, held.data().rows())) {}

    template <class Scalar>
    py::array_t<Scalar> values(const Expression& expression, const Columns<Scalar>& table) const {
        check(expression);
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
        check(expression);
        TreeCurve curve(expression, rows_.table, {false, false});
        const Vector parameters = curve.program().read(expression);
        Matrix block(rows_.table.padded_rows(), parameters.size());
        curve.differentiate(parameters, 0, block.rows(), Array::Ones(block.rows()), block);
        return block.topRows(rows_.count());
    }

    [[nodiscard]] Expression fit(Expression expression, int iterations, bool single) const {
        check(expression);
        TreeCurve curve(expression, rows_.table, {single});
        Effort unused;
        LeastSquares problem(curve, rows_.objective, unused);
        const MarquardtSummary summary = levenberg_marquardt(
            problem, curve.program().read(expression), {iterations, 0.0}, Budget());
        curve.program().write(summary.point.parameters, expression);
        return expression;
    }

private:
    void check(const Expression& expression) const {
        if (expression.input_count() > rows_.table.inputs()) {
            throw py::value_error("the table has fewer columns than the formula uses");
        }
    }

    TreeRows rows_;
};

}  // namespace

py::list front_to_python(const TreeSearch& search) {
    py::list front;
    for (const auto& [found, merit, was_chosen] : search.result().entries()) {
        front.append(py::make_tuple(found.expression, found.certificate, merit.loss, merit.score));
    }
    return front;
}

void bind_trees(py::module_& module) {
    local_class<Workbench>(module, "Workbench")
        .def(py::init<const HeldData&>())
        .def("evaluate", &Workbench::evaluate)
        .def("jacobian", &Workbench::jacobian)
        .def("fit", &Workbench::fit);
    module.def("simplify", [](const Expression& expression) {
        const Canonical canonical = simplify(expression, {}, Purpose::Printing);
        return std::pair(canonical.expression, canonical.shape);
    });
    module.def("allows", [](const py::dict& options, const Expression& expression) {
        return read_tree_options(options).language.allows(expression);
    });
    module.def("enclose", [](const Expression& expression, const Box& box) {
        const Interval interval = enclose(expression, box);
        return std::pair(interval.low, interval.high);
    });
    module.def("certify", py::overload_cast<const Expression&, const Box&, Index>(&certify));
}

}  // namespace cfr
