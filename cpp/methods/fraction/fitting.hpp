#pragma once

#include <vector>

#include "fit/nelder_mead.hpp"
#include "methods/fraction/space.hpp"

// FractionCandidate the coefficients of a fraction whose structure is given.
namespace cfr {

/// Levenberg-Marquardt on the given slots. Sets the solution's estimate.
void fit(Solution& solution, std::vector<Slot> slots, const Thoroughness& thoroughness,
         const FractionContext& context);

/// Normalises the fraction first, and then tunes all that is free.
void fit(Solution& solution, const Thoroughness& thoroughness, const FractionContext& context);

/// Nelder-Mead on the objective's loss itself.
void fit_by_simplex(Solution& solution, SimplexOptions options, const FractionContext& context);

}  // namespace cfr
