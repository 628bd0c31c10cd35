#include "bindings/trees.hpp"
#include "mcts/classic_search.hpp"
#include "mcts/regrowing_search.hpp"

namespace cfr {
namespace {

template <class Kind>
py::tuple play_expressions(const HeldData& held, const py::dict& given, const Limits& limits,
                           const py::function& observer) {
    mcts::Options options;
    options.trees = read_tree_options(given);
    read(given, "iterations", options.iterations);
    read(given, "nesting", options.nesting);
    read(given, "exploration", options.exploration);
    read(given, "memory", options.memory);
    Kind search(held.data(), options);
    const Run run = drive_from_python(search, limits, observer);
    return py::make_tuple(run, front_to_python(search), search.playouts());
}

}  // namespace

void bind_mcts(py::module_& module) {
    module.def("search_by_uct", &play_expressions<mcts::ClassicSearch>);
    module.def("search_by_regrowing", &play_expressions<mcts::RegrowingSearch>);
}

}  // namespace cfr
