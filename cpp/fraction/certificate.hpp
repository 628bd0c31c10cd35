#pragma once

// A fraction has a pole only where its denominator is 0, which these functions look for.

#include <optional>

#include "core/budget.hpp"
#include "expression/certificate.hpp"
#include "fraction/enclosure.hpp"

namespace cfr {

/// Proves by branch and bound that the denominator keeps one sign throughout the box, or finds a
/// point where its sign differs from that at the middle. Gives up after a fixed number of boxes.
/// This and `locate_pole` take a fraction that has no idle levels.
Certificate certify(const Fraction& fraction, const Box& box, Effort& effort);

/// The point between `reference` and a certificate's witness where the denominator is 0.
Array locate_pole(const Fraction& fraction, Array reference, Array witness);

/// A range that is proved to hold the fraction's values all over the box, grown from `seen`.
std::optional<Range> certified_range(const Fraction& fraction, const Box& box, Range seen);

}  // namespace cfr
