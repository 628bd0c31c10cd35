#pragma once

// These functions measure what a tree's score charges for.

#include "trees/tree.hpp"

namespace cfr {

/// It counts the nodes alone, as suits a part of a tree.
Complexity complexity_of(const Expression& expression);

bool is_linear(const Expression& expression);

/// It grows as a tree strays from the target's range just beyond the rows, up to having a pole
/// there.
double extrapolation_penalty(const Tree& tree, TreeCurve& beyond, Rigour rigour,
                             const Context& context);

}  // namespace cfr
