#include "bindings/bindings.hpp"
#include "core/parallel.hpp"

namespace {

/// The builds that exist and that this processor can run, slowest first.
std::vector<std::string> usable_instruction_sets() {
#ifdef CFR_HAS_AVX2_BUILD
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return {"baseline", "avx2"};
    }
#endif
    return {"baseline"};
}

}  // namespace

PYBIND11_MODULE(CFR_MODULE, module) {
    module.attr("INSTRUCTION_SET") = CFR_INSTRUCTION_SET;
    module.attr("HAS_OPENMP") = cfr::kHasOpenMP;
    module.def("default_threads", &cfr::default_threads);
    module.def("set_default_threads", &cfr::set_default_threads);
    module.def("usable_instruction_sets", &usable_instruction_sets);
    cfr::bind_expression(module);
    cfr::bind_driver(module);
    cfr::bind_fraction(module);
    cfr::bind_trees(module);
    cfr::bind_workbench(module);
    cfr::bind_gp(module);
    cfr::bind_grammar(module);
    cfr::bind_mcts(module);
    cfr::bind_portfolio(module);
    cfr::bind_formula(module);
}
