#pragma once

// A kink or a step can be written in several ways. Which is shortest depends on whether an offset
// then vanishes, and only a fit can tell that.

#include "core/box.hpp"
#include "expression/expression.hpp"

namespace cfr {

/// Each has one break written in another way, or a step in the place of one steep sigmoid.
std::vector<Expression> other_break_forms(const Expression& expression, const Box& box);

}  // namespace cfr
