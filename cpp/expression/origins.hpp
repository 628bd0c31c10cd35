#pragma once

// An input such as a year lies far from 0. People count it from an origin near the data, so that
// the constants are of a size that means something.

#include <optional>

#include "core/box.hpp"
#include "expression/expression.hpp"

namespace cfr {

/// The same function, with 1e-288·exp(0.33·x) as 2.5·exp(0.33·(x - 1950)), and a sigmoid of
/// 0.1·x - 198 as one of 0.1·(x - 1980). Nothing if no input is so far out.
std::optional<Expression> about_origins(Expression expression, const Box& box);

}  // namespace cfr
