#pragma once

#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace cfr {

namespace py = pybind11;

/// Both builds of the core can be in one process, so each keeps its classes to itself.
template <class... Types>
py::class_<Types...> local_class(py::module_& module, const char* name) {
    return py::class_<Types...>(module, name, py::module_local());
}

void bind_expression(py::module_& module);

}  // namespace cfr
