#pragma once

#include "methods/fraction/space.hpp"

namespace cfr {

/// Fits a solution on the rows and by the method that the options ask for. A descent also changes
/// its structure. False if it has no hope of beating the `rival` score.
bool fit_locally(Solution& solution, double rival, const FractionContext& context);

/// Fits and judges a solution. If it has a pole that its barrier missed, it is fitted again.
void local_search(Solution& solution, double rival, const FractionContext& context);

/// Judges a solution, after giving it a barrier unless the rows bear out a pole.
void judge_with_barrier(Solution& solution, double rival, const FractionContext& context);

}  // namespace cfr
