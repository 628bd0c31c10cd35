#pragma once

// A local search fits a solution's coefficients, switches some on or off, and judges the result.
// The stepwise selection of coefficients is in selection.cpp.

#include "methods/fraction/space.hpp"

namespace cfr {

/// Switches on the few coefficients that promise more than their price, and switches off those that
/// no longer earn theirs, moving the others to make up for it. False if there are none.
bool reselect(Solution& solution, const FractionContext& context);

/// Switches off the few slopes that matter least. False if there are none.
bool drop_weakest_slopes(Solution& solution, const FractionContext& context);

/// Fits a solution on the rows and by the method that the options ask for. A descent also changes
/// its structure. It returns false if there is no hope of beating the `rival` score.
bool fit_locally(Solution& solution, double rival, const FractionContext& context);

/// Fits and judges a solution. If it has a pole that its barrier missed, it is fitted again.
void local_search(Solution& solution, double rival, const FractionContext& context);

/// Judges a solution, after giving it a barrier unless the rows bear out a pole.
void judge_with_barrier(Solution& solution, double rival, const FractionContext& context);

}  // namespace cfr
