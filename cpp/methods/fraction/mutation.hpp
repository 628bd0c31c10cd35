#pragma once

#include "methods/fraction/space.hpp"

// The default preset's variation. A change mostly keeps the fraction's value, or nearly, and opens
// new directions for the local search.
namespace cfr {

/// One random change of structure.
void mutate(Fraction& fraction, const FractionContext& context);

/// The upper levels of one fraction on the lower levels of another.
Fraction graft(const Fraction& upper, Fraction lower, Random& random);

}  // namespace cfr
