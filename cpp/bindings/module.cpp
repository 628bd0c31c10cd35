#include "bindings/bindings.hpp"
#include "core/parallel.hpp"

// CMake writes this beside the entry point of each build, which calls the one below.
extern const char* cfr_state_version;

PYBIND11_MODULE(_core, module) {
    module.attr("STATE_VERSION") = cfr_state_version;
    module.attr("HAS_OPENMP") = cfr::kHasOpenMP;
    module.def("default_threads", &cfr::default_threads);
    module.def("set_default_threads", &cfr::set_default_threads);
    cfr::bind_expression(module);
    cfr::bind_driver(module);
    cfr::bind_searches(module);
    cfr::bind_formula(module);
}
