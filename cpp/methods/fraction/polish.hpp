#pragma once

#include <vector>

#include "methods/fraction/space.hpp"

// What the default preset does once the generations are over.
namespace cfr {

/// Ever smaller versions of a solution, each refitted, to fill the front below it.
std::vector<Solution> simplifications(Solution solution, const FractionContext& context);

/// Makes an exact fit's raw coefficients the simple numbers that they are but for rounding. Many a
/// constant is only the rounding error of centring, and becomes 0.
Fraction with_round_coefficients(Fraction raw, bool is_safe, const FractionContext& context);

}  // namespace cfr
