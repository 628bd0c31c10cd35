// This module lets trees.py time the core's evaluation and fitting of a tree, apart from a search.

#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "curves/tree_curve.hpp"
#include "fit/levenberg_marquardt.hpp"

namespace cfr {
namespace {

/// Rows on which trees are evaluated and fitted by least squares, in single precision.
class Rows {
public:
    Rows(const Matrix& inputs, Array target)
        : target_(std::move(target)),
          table_(view_of(inputs), row_range(0, inputs.rows()), inputs.colwise().mean()),
          loss_(Loss::calibrated({find_objective("mse"),
                                  {{target_.data(), target_.size()}, {nullptr, 0}, {nullptr, 0}},
                                  row_range(0, inputs.rows())})) {}

    [[nodiscard]] pybind11::array_t<float> evaluate(const Expression& tree) const {
        const Program program(tree, table_.inputs(), nullptr);
        Machine<float> machine(program, table_.single);
        machine.load(program.read(tree));
        pybind11::array_t<float> values(target_.size());
        for (Index first = 0; first < values.size(); first += machine.kBlockRows) {
            const Index rows = std::min(machine.kBlockRows, table_.padded_rows() - first);
            std::copy_n(machine.forward(first, rows), std::min(rows, values.size() - first),
                        values.mutable_data() + first);
        }
        return values;
    }

    [[nodiscard]] Expression fit(Expression tree, int iterations) const {
        TreeCurve curve(tree, table_, {true});
        Effort unused;
        LeastSquares squares(curve, *loss_, unused);
        const MarquardtSummary summary =
            levenberg_marquardt(squares, curve.program().read(tree), {{iterations, 0.0}}, Budget());
        curve.program().write(summary.point.parameters, tree);
        return tree;
    }

private:
    Array target_;
    TreeTable table_;
    std::unique_ptr<const Loss> loss_;
};

}  // namespace
}  // namespace cfr

PYBIND11_MODULE(tree_core, module) {
    namespace py = pybind11;
    py::class_<cfr::Expression>(module, "Tree", py::module_local())
        .def(py::init(&cfr::from_named))
        .def("nodes", &cfr::to_named);
    py::class_<cfr::Rows>(module, "Rows")
        .def(py::init<const cfr::Matrix&, cfr::Array>())
        .def("evaluate", &cfr::Rows::evaluate)
        .def("fit", &cfr::Rows::fit);
}
