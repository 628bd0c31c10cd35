
#include <utility>

#include "bindings/bindings.hpp"
#include "constraints/poles.hpp"
#include "core/parallel.hpp"
#include "eval/interpreter.hpp"
#include "expression/derivative.hpp"
#include "expression/interval.hpp"
#include "expression/simplify.hpp"
#include "fraction/certificate.hpp"
#include "fraction/printing.hpp"
#include "fraction/reading.hpp"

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
    const InputView inputs = view_of(table);
    py::array_t<double> values(inputs.rows());
    double* out = values.mutable_data();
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
    py::array example = py::array_t<double>(0);
};

/// A plain function of CPython's, since pybind11's dispatch takes as long as NumPy does for a small
/// formula. It gives None for any argument that needs converting or checking.
PyObject* take_shortcut(PyObject* self, PyObject* argument) {
    const auto& shortcut = *static_cast<const Shortcut*>(PyCapsule_GetPointer(self, nullptr));
    const auto table = py::reinterpret_borrow<Table>(argument);
    if (Py_TYPE(argument) != Py_TYPE(shortcut.example.ptr()) ||
        !table.dtype().is(shortcut.example.dtype()) || table.ndim() != 2 ||
        table.shape(1) != shortcut.columns ||
        (static_cast<unsigned>(table.flags()) & unsigned{kAligned}) == 0) {
        Py_RETURN_NONE;
    }
    try {
        return evaluate_table(shortcut.expression, table).release().ptr();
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

Fraction make_fraction(const Matrix& coefficients, const Mask& active, double base, int rounding) {
    Fraction fraction;
    fraction.coefficients = active.select(coefficients.array(), 0.0);
    fraction.active = active;
    fraction.form = {base, static_cast<Rounding>(rounding)};
    return fraction;
}

/// Folding constants can overflow where the formula as written doesn't.
Expression simple_derivative(const Expression& expression, Index input, Index most_nodes) {
    const Expression plain = derivative(expression, input, most_nodes);
    const Expression simple = simplify(plain, {}, Purpose::Printing).expression;
    return from_named(to_named(Language().allows(simple) ? simple : plain));
}

}  // namespace

void bind_expression(py::module_& module) {
    const py::dict arities;
    py::list searchable;
    for (const Operator& row : kOperators) {
        arities[py::str(row.name)] = row.arity;
        // A bare minus sign comes with subtraction.
        if (row.arity > 0 && row.shape != Shape::Steps && row.op != Op::Neg) {
            searchable.append(row.name);
        }
    }
    module.attr("OPERATORS") = arities;
    module.attr("SEARCHABLE_OPERATORS") = searchable;
    local_class<Expression>(module, "Expression")
        .def(py::init(&with_fixed), py::arg("nodes"), py::arg("fixed") = std::vector<Index>())
        .def_property_readonly("nodes", &to_named)
        .def_property_readonly("fixed", &fixed_constants)
        .def("__len__", &Expression::size)
        .def("evaluate", &evaluate_table, py::arg("inputs"))
        .def("shortcut", &shortcut_for)
        .def("derivative", &simple_derivative);
    module.def("simplify", [](const Expression& expression) {
        Canonical canonical = simplify(expression, {}, Purpose::Printing);
        return std::pair(std::move(canonical.expression), canonical.shape);
    });

    local_class<Box>(module, "Box").def(py::init<Array, Array>());
    local_class<Fraction>(module, "Fraction")
        .def(py::init(&make_fraction))
        .def_readonly("coefficients", &Fraction::coefficients)
        .def_readonly("active", &Fraction::active)
        .def_property_readonly("base", [](const Fraction& self) { return self.form.base; })
        .def_property_readonly(
            "rounding", [](const Fraction& self) { return static_cast<int>(self.form.rounding); })
        .def("expression", &to_expression)
        .def("certified_range",
             [](const Fraction& fraction, const Box& box, double low, double high) {
                 const std::optional<Range> range = certified_range(fraction, box, {low, high});
                 return range ? std::optional(std::pair(range->low, range->high)) : std::nullopt;
             });
    module.def("to_fraction", &to_fraction);

    local_class<Certificate>(module, "Certificate")
        .def_property_readonly("status",
                               [](const Certificate& poles) {
                                   return poles.holds()                      ? "none"
                                          : poles.verdict == Verdict::Broken ? "inside"
                                                                             : "unknown";
                               })
        .def_readonly("witness", &Certificate::witness);
    module.def("find_poles", [](Expression formula, std::optional<Fraction> fraction,
                                const Box& box) {
        formula.require_columns(box.low.size());
        Effort uncounted;
        return find_poles({std::move(formula), std::move(fraction)}, box, Rigour::Final, uncounted);
    });
    module.def("enclose", [](const Expression& expression, const Box& box) {
        const Interval interval = enclose(expression, box);
        return std::pair(interval.low, interval.high);
    });
}

}  // namespace cfr
