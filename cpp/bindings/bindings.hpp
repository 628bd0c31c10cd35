#pragma once

// The bindings carry data and options between Python and the core, and hold no logic of their own.

#include <pybind11/eigen.h>
#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/types.hpp"

namespace cfr {

namespace py = pybind11;

/// Several builds of the core can be in one process, so each keeps its classes to itself.
template <class... Types>
py::class_<Types...> local_class(py::module_& module, const char* name) {
    return py::class_<Types...>(module, name, py::module_local());
}

inline constexpr int kAligned = 0x0100;  ///< NumPy's NPY_ARRAY_ALIGNED

/// An array with any strides, as long as they count whole numbers.
using Table = py::array_t<double, kAligned>;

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
void bind_searches(py::module_& module);
void bind_formula(py::module_& module);

}  // namespace cfr
