#pragma once

#include "bindings/bindings.hpp"
#include "fraction/options.hpp"
#include "gp/gp_options.hpp"
#include "grammar/sentence_search.hpp"
#include "mcts/mcts_options.hpp"

// Each method's options, from the keywords of `cfr.Engine` once Python has checked and completed
// them.
namespace cfr {

TreeOptions read_tree_options(const py::dict& given);
FractionOptions read_fraction_options(const py::dict& given);
GpOptions read_gp_options(const py::dict& given);
grammar::Options read_grammar_options(const py::dict& given);
mcts::Options read_mcts_options(const py::dict& given);

}  // namespace cfr
