#pragma once

#include "methods/fraction/space.hpp"

namespace cfr {

/// Gives a solution a stand-in with integer coefficients or rounded terms, as the options ask, and
/// returns the price of its digits.
///
/// Each level has a free scale, which is chosen so that rounding does little harm and the numbers
/// stay small. Only g0 and the exponents have none, so the rest is refitted around them.
double make_integers(Solution& solution, const FractionContext& context);

}  // namespace cfr
