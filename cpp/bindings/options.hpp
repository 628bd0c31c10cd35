#pragma once

#include "bindings/bindings.hpp"
#include "methods/fraction/options.hpp"
#include "methods/gp/options.hpp"
#include "methods/grammar/sentence_search.hpp"
#include "methods/mcts/options.hpp"

// Each method's options, from the keywords of `cfr.Engine` once Python has checked and completed
// them.
namespace cfr {

TreeOptions read_tree_options(const py::dict& given);
FractionOptions read_fraction_options(const py::dict& given);
GpOptions read_gp_options(const py::dict& given);
grammar::Options read_grammar_options(const py::dict& given);
mcts::Options read_mcts_options(const py::dict& given);

}  // namespace cfr
