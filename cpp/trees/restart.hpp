#pragma once

// These functions say how a line of descent that has stalled begins again.

#include "trees/tree.hpp"

namespace cfr {

/// The language's size limit, or by chance a tighter one. Under that a tree must find a better
/// structure, where it could otherwise pile up terms.
Index draw_size_limit(const Language& language, Random& random, double tight_chance = kTightChance);

/// The front's best tree within the limit, its smallest, or one between.
const Tree& start_from(const Front<Tree>& front, Index most_nodes, Random& random);

}  // namespace cfr
