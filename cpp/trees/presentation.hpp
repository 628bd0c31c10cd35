#pragma once

// These last touches make a tree easier to read. They may add nodes, and never change its score.

#include "trees/tree.hpp"

namespace cfr {

/// The shortest form, with small ratios for exponents, π spelled out, and far inputs counted from
/// origins.
Tree as_a_person_writes(Tree tree, const Context& context);

/// With inputs such as years counted from near the data, if the constraints allow it.
Tree counted_from_origins(Tree tree, const Context& context);

}  // namespace cfr
