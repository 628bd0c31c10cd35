#include "bindings/options.hpp"
#include "bindings/trees.hpp"
#include "methods/mcts/classic_search.hpp"
#include "methods/mcts/regrowing_search.hpp"

namespace cfr {
namespace {

template <class Kind>
py::tuple play_expressions(const HeldData& held, const py::dict& given,
                           const Supervision& supervision) {
    Kind search(held.data(), read_mcts_options(given));
    const Run run = drive_from_python(search, supervision);
    return py::make_tuple(run, front_to_python(search), search.playouts());
}

}  // namespace

void bind_mcts(py::module_& module) {
    module.def("search_by_uct", &play_expressions<mcts::ClassicSearch>);
    module.def("search_by_regrowing", &play_expressions<mcts::RegrowingSearch>);
}

}  // namespace cfr
