#include "expression/expression.hpp"

#include "bindings/bindings.hpp"
#include "expression/interpreter.hpp"

namespace cfr {

void bind_expression(py::module_& module) {
    const py::dict arities;
    for (const Operator& row : kOperators) {
        arities[py::str(row.name)] = row.arity;
    }
    module.attr("OPERATORS") = arities;

    local_class<Expression>(module, "Expression")
        .def(py::init(&from_named), py::arg("nodes"))
        .def_property_readonly("nodes", &to_named)
        .def("__len__", &Expression::size)
        .def(
            "evaluate",
            [](const Expression& self, const Table& table) {
                const InputView inputs = view_of(table);
                const py::gil_scoped_release unlocked;
                return evaluate(self, inputs);
            },
            py::arg("inputs"));
}

}  // namespace cfr
