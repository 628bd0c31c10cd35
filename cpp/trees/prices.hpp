#pragma once

// These functions measure what a tree's score charges for.

#include "trees/tree.hpp"

namespace cfr {

/// Sums over the nodes, and leaves `is_linear` true, as suits a part of a tree.
Complexity complexity_of(const Expression& expression);

/// It also counts what depends on how the nodes are put together, and on the rows.
Complexity whole_complexity(const Expression& expression, const Context& context);

/// The penalty grows as a tree strays from the target's range just beyond the rows, up to having a
/// pole there. `beyond` is its curve on the problem's extrapolation points.
double extrapolation_penalty(const Tree& tree, TreeCurve& beyond, Rigour rigour,
                             const Context& context);

}  // namespace cfr
