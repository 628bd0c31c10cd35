#pragma once

#include <pybind11/eigen.h>
#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/types.hpp"

namespace cfr {

namespace py = pybind11;

/// Both builds of the core can be in one process, so each keeps its classes to itself.
template <class... Types>
py::class_<Types...> local_class(py::module_& module, const char* name) {
    return py::class_<Types...>(module, name, py::module_local());
}

/// An array with any strides, as long as they count whole numbers.
using Table = py::array_t<double, py::detail::npy_api::NPY_ARRAY_ALIGNED_>;

/// pybind11's own view refuses negative strides and misreads zero ones.
inline InputView view_of(const Table& table) {
    if (table.ndim() != 2) {
        throw py::value_error("the inputs must have two dimensions");
    }
    constexpr Index kBytes = sizeof(double);
    return {table.data(),
            table.shape(0),
            table.shape(1),
            {table.strides(1) / kBytes, table.strides(0) / kBytes}};
}

void bind_expression(py::module_& module);
void bind_driver(py::module_& module);
void bind_fraction(py::module_& module);
void bind_trees(py::module_& module);
void bind_workbench(py::module_& module);
void bind_gp(py::module_& module);
void bind_grammar(py::module_& module);
void bind_mcts(py::module_& module);
void bind_portfolio(py::module_& module);
void bind_formula(py::module_& module);

}  // namespace cfr
