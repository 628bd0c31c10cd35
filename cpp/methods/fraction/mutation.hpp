#pragma once

// These vary the default search's fractions. A change mostly keeps the value, or nearly, and opens
// new directions for the local search.

#include "methods/fraction/space.hpp"

namespace cfr {

/// Makes one random change of structure.
void mutate(Fraction& fraction, const FractionContext& context);

/// Puts the upper levels of one fraction on the lower levels of another.
Fraction cross(const Fraction& upper, Fraction lower, Random& random);

}  // namespace cfr
