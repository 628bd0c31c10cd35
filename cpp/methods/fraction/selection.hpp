#pragma once

#include "methods/fraction/space.hpp"

namespace cfr {

/// Switches on the few coefficients that promise more than their price, and switches off those that
/// no longer earn theirs, moving the others to make up for it. False if there are none.
bool reselect(Solution& solution, const FractionContext& context);

/// Switches off the sixth of the slopes that matter least. False if there are none.
bool drop_weakest_slopes(Solution& solution, const FractionContext& context);

}  // namespace cfr
