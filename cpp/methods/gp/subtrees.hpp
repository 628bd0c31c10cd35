#pragma once

#include "trees/tree.hpp"

// Koza's operators, which know nothing of the data.
namespace cfr {

/// Constants are drawn from 0..1. A full tree has all its leaves at `depth`; another may stop
/// sooner.
Expression random_tree(Index depth, bool full, const Context& context);

/// A random subtree is replaced by a random one of the donor's.
Expression swap_subtree(const Expression& expression, const Expression& donor, Random& random);

/// A random subtree is replaced by a new one of at most that depth.
Expression regrow_subtree(const Expression& expression, Index depth, const Context& context);

}  // namespace cfr
