#pragma once

#include "methods/fraction/space.hpp"

// The operators of Moscato, Sun and Haque's memetic algorithm (arXiv:2001.00624).
namespace cfr {

/// Each input is on with probability 1/2, and each coefficient is ±1, ±2 or ±3.
Fraction random_fraction(const FractionSpace& space, Random& random);

/// Switches one input on or off in all terms.
void toggle_input(Fraction& fraction, const FractionSpace& space, Random& random);

void toggle_coefficient(Fraction& fraction, const FractionSpace& space, Random& random);

/// A child on the intersection, the union or the symmetric difference of its parents' inputs.
Fraction recombine(const Fraction& a, const Fraction& b, Random& random);

}  // namespace cfr
