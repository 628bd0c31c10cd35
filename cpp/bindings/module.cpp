#include "bindings/bindings.hpp"
#include "core/parallel.hpp"

PYBIND11_MODULE(CFR_MODULE, module) {
    module.attr("INSTRUCTION_SET") = CFR_INSTRUCTION_SET;
    module.attr("STATE_VERSION") = CFR_STATE_VERSION;
    module.attr("HAS_OPENMP") = cfr::kHasOpenMP;
    module.def("default_threads", &cfr::default_threads);
    module.def("set_default_threads", &cfr::set_default_threads);
    cfr::bind_expression(module);
    cfr::bind_driver(module);
    cfr::bind_searches(module);
    cfr::bind_formula(module);
}
