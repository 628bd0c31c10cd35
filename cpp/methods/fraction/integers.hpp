#pragma once

#include "methods/fraction/task.hpp"

namespace cfr {

/// Gives a scored solution a stand-in with integer coefficients or rounded terms, as the options
/// ask, and makes its loss and score those of the stand-in.
///
/// Each level has a free scale, which is chosen so that rounding does little harm and the numbers
/// stay small. Only g0 and the exponents have none, so the rest is refitted around them.
void make_integers(Solution& solution, const FractionContext& context);

}  // namespace cfr
