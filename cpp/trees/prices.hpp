#pragma once

#include "trees/tree_task.hpp"

// What a tree's score charges on top of its misfit.
namespace cfr {

inline constexpr Index kBoxesInSearch =
    32;  ///< The most that a proof of safety gets before the end

/// However many rows there are, a node must lower the error by a share that a reader would notice.
double node_price(Index rows);

/// For an expression's nodes.
double complexity_price(const Expression& expression, const Context& context);

/// From the objective's spread, with the prices of nodes and parameters.
double score_of(const Tree& tree, double spread, Index parameters, const Context& context);

/// For having a pole, or straying far from the target's range, just beyond the rows. `prediction`
/// is on the outskirts.
double wildness_price(const Tree& tree, const Array& prediction, Index parameters,
                      const Context& context);

}  // namespace cfr
