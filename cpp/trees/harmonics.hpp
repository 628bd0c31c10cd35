#pragma once

// A search fits each wave's frequency apart. Where they are multiples of one, that is the model.

#include "trees/tree.hpp"

namespace cfr {

/// With sin(2·w·x) in the place of a wave that the context's rows can't tell from that harmonic,
/// and all its constants fitted again. It keeps its score.
Tree with_tied_harmonics(Tree tree, const Context& context);

}  // namespace cfr
