#pragma once

// These functions shorten the best trees, and round their constants.

#include "trees/tree.hpp"

namespace cfr {

/// Ever smaller versions of a tree, each refitted, to fill the front below it.
std::vector<Tree> smaller_trees(Tree tree, const Context& context);

/// The tree with 0 or 1 for each constant that the others can make up for.
Tree without_spare_constants(Tree tree, const Context& context);

/// The tree fitted in double precision, with round constants where the data can't tell them from
/// the fitted ones.
Tree with_round_constants(Tree tree, const Context& context);

/// The tree with round constants, written as shortly as it can be, and scored as that.
Tree in_shortest_form(Tree tree, const Context& context);

}  // namespace cfr
