#include "expression/expression.hpp"

#include <utility>

#include "bindings/bindings.hpp"
#include "core/parallel.hpp"
#include "eval/interpreter.hpp"

namespace cfr {
namespace {

// Less work than this is over before another thread could have used the interpreter.
constexpr Index kUnlockedFrom = 10'000;

Expression with_fixed(const std::vector<NamedNode>& nodes, const std::vector<Index>& fixed) {
    Expression expression = from_named(nodes);
    for (const Index position : fixed) {
        expression.nodes.at(position).fixed = true;
    }
    return expression;
}

std::vector<Index> fixed_constants(const Expression& expression) {
    std::vector<Index> positions;
    for (Index i = 0; i < expression.size(); ++i) {
        if (expression.nodes[i].op == Op::Constant && expression.nodes[i].fixed) {
            positions.push_back(i);
        }
    }
    return positions;
}

py::object evaluate_table(const Expression& expression, const Table& table) {
    using Api = py::detail::npy_api;
    const InputView inputs = view_of(table);
    // pybind11's constructor would allocate the shape and the strides too.
    const Api& api = Api::get();
    const Py_intptr_t rows = inputs.rows();
    auto values = py::reinterpret_steal<py::array>(
        api.PyArray_NewFromDescr_(api.PyArray_Type_, api.PyArray_DescrFromType_(Api::NPY_DOUBLE_),
                                  1, &rows, nullptr, nullptr, 0, nullptr));
    if (!values) {
        throw py::error_already_set();
    }
    auto* out = static_cast<double*>(values.mutable_data());
    if (inputs.rows() * expression.size() < kUnlockedFrom) {
        evaluate(expression, inputs, out);
    } else {
        const py::gil_scoped_release unlocked;
        evaluate(expression, inputs, out, default_threads());
    }
    return std::move(values);
}

struct Shortcut {
    Expression expression;
    Index columns;
    py::dtype doubles = py::dtype::of<double>();
};

/// A plain function of CPython's, since pybind11's dispatch takes as long as NumPy does for a small
/// formula. It gives None for any argument that needs converting or checking.
PyObject* take_shortcut(PyObject* self, PyObject* argument) {
    using Api = py::detail::npy_api;
    const auto& shortcut = *static_cast<const Shortcut*>(PyCapsule_GetPointer(self, nullptr));
    const auto* array = py::detail::array_proxy(argument);
    if (Py_TYPE(argument) != Api::get().PyArray_Type_ || array->descr != shortcut.doubles.ptr() ||
        array->nd != 2 || array->dimensions[1] != shortcut.columns ||
        !py::detail::check_flags(argument, Api::NPY_ARRAY_ALIGNED_)) {
        Py_RETURN_NONE;
    }
    try {
        return evaluate_table(shortcut.expression, py::reinterpret_borrow<Table>(argument))
            .release()
            .ptr();
    } catch (const std::exception&) {
        Py_RETURN_NONE;  // The usual way then meets the same fault, and reports it.
    }
}

py::object shortcut_for(const Expression& expression, Index columns) {
    static PyMethodDef definition{"shortcut", take_shortcut, METH_O, nullptr};
    const py::capsule held(new Shortcut{expression, columns},
                           [](void* shortcut) { delete static_cast<Shortcut*>(shortcut); });
    return py::reinterpret_steal<py::object>(PyCFunction_New(&definition, held.ptr()));
}

}  // namespace

void bind_expression(py::module_& module) {
    const py::dict arities;
    for (const Operator& row : kOperators) {
        arities[py::str(row.name)] = row.arity;
    }
    module.attr("OPERATORS") = arities;

    local_class<Expression>(module, "Expression")
        .def(py::init(&with_fixed), py::arg("nodes"), py::arg("fixed") = std::vector<Index>())
        .def_property_readonly("nodes", &to_named)
        .def_property_readonly("fixed", &fixed_constants)
        .def("__len__", &Expression::size)
        .def("evaluate", &evaluate_table, py::arg("inputs"))
        .def("shortcut", &shortcut_for);
}

}  // namespace cfr
