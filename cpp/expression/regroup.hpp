#pragma once

// Regrouping finds short forms that the normal form misses.

#include <functional>

#include "core/box.hpp"
#include "expression/language.hpp"

namespace cfr {

/// The same function on the box, with factors moved into or out of its sums wherever that shortens
/// it: x·(1 + y/x) becomes x + y, and x·y + x·z becomes x·(y + z).
Expression regrouped(Expression expression, const Language& language, const Box& box,
                     const std::function<bool(const Expression&)>& is_allowed);

}  // namespace cfr
