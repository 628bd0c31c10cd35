#pragma once

#include <vector>

#include "trees/tree_task.hpp"

// What the default presets do once a search over trees is over.
namespace cfr {

/// Ever smaller versions of a tree, each refitted, to fill the front below it.
std::vector<Tree> smaller_trees(Tree tree, const Context& context);

/// The tree with 0 or 1 for each constant that the others can make up for.
Tree without_spare_constants(Tree tree, const Context& context);

/// The tree fitted in double precision, with round constants where the data can't tell them from
/// the fitted ones.
Tree with_round_constants(Tree tree, const Context& context);

/// The same, written as shortly as it can be, and scored as that.
Tree in_shortest_form(Tree tree, const Context& context);

/// The same, as a person would write it.
Tree as_a_person_writes(Tree tree, const Context& context);

/// The tree refitted on more rows if the search had only a sample, and on the objective itself if
/// that is no sum of squares. It keeps its score.
Tree refitted(Tree tree, const Context& context);

/// What all this costs for a tree of the given size.
double tree_polishing_work(Index size, const TreeTask& task);

}  // namespace cfr
