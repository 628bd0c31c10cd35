#pragma once

// Each level below the top has a free scale, its gauge. Fixing one coefficient of its g at 1
// removes that freedom.

#include "methods/fraction/space.hpp"

namespace cfr {

/// Drops levels that do nothing, gives each term a constant, and fixes the levels' scales.
void normalise(Fraction& fraction, const FractionSpace& space);

/// The active slots of a normalised fraction, but for the fixed ones.
Slots free_slots(const Fraction& fraction);

/// The fraction in raw units, scaled so that each g below the top has a bare input where the
/// options allow it.
Fraction presented(const Fraction& fraction, const FractionSpace& space);

Model as_model(Fraction raw);

}  // namespace cfr
