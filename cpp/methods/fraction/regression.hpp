#pragma once

// These make a fraction's levels by linear regression, rather than by a search.

#include "methods/fraction/space.hpp"

namespace cfr {

/// Refits the levels from `first_level` down, each to what the levels above leave unexplained,
/// on the inputs that the fraction uses (or all, if it uses none).
void fit_levels_by_regression(Fraction& fraction, Index first_level,
                              const FractionContext& context);

/// Adds a level h/g at the bottom, from a regression on the equation with its denominators
/// multiplied out. Unlike a descent, that can put a pole between two rows.
void add_level_by_regression(Fraction& fraction, const FractionContext& context);

}  // namespace cfr
