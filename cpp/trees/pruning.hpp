#pragma once

// Pruning takes the parts out of a tree that don't earn their price.

#include <optional>

#include "trees/tree.hpp"

namespace cfr {

/// The tree without the constant that matters least for the nodes that go with it, and with the
/// others moved to make up for it, to first order. Unless `forced`, only if that promises a better
/// score. The result is not yet fitted.
std::optional<Tree> without_weakest_constant(const Tree& tree, bool forced, const Context& context);

/// Prunes and refits while the tree is too large or its estimate gains by it.
void prune(Tree& tree, Index most_nodes, const Context& context);

/// A formula from elsewhere: simplified, fitted, pruned and judged. Nothing if it isn't in the
/// language.
std::optional<Tree> fitted_and_judged(const Expression& expression, const Context& context);

}  // namespace cfr
