#include "portfolio/portfolio.hpp"

#include "bindings/options.hpp"
#include "bindings/trees.hpp"

namespace cfr {
namespace {

py::tuple search_portfolio(const HeldData& held, const py::dict& by_method, const Limits& limits,
                           const py::function& observer) {
    Portfolio search(
        held.data(),
        {read_gp_options(by_method["gp"]), read_mcts_options(by_method["mcts"]),
         read_grammar_options(by_method["grammar"]), read_fraction_options(by_method["cfr"])});
    const Run run = drive_from_python(search, limits, observer);
    return py::make_tuple(run, front_to_python(search));
}

}  // namespace

void bind_portfolio(py::module_& module) { module.def("search_portfolio", &search_portfolio); }

}  // namespace cfr
