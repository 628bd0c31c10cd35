#pragma once

// Derivatives by inputs come from the operator table, as those by parameters do.

#include "expression/expression.hpp"

namespace cfr {

/// The derivative by one input, not yet simplified. It is 0 at a kink or a jump. Throws
/// std::length_error if it would have more than `most_nodes`.
Expression derivative(const Expression& expression, Index input,
                      Index most_nodes = std::numeric_limits<Index>::max());

}  // namespace cfr
