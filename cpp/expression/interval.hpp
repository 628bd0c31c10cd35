#pragma once

// Interval arithmetic bounds a formula's values all over a box, and so can rule out poles.

#include "core/box.hpp"
#include "expression/certificate.hpp"
#include "expression/expression.hpp"

namespace cfr {

/// Holds every value that a formula computes in a box. Its ends are NaN if the box may hold a
/// pole, a point outside a function's domain, or an overflow.
struct Interval {
    double low = 0.0;
    double high = 0.0;

    [[nodiscard]] bool safe() const { return low <= high; }
};

Interval enclose(const Expression& expression, const Box& box);

/// With a constant in the place of each subtree that varies by less than this share of its value,
/// and 0 for each term that is lost in the rounding of its sum.
Expression flattened(const Expression& expression, const Box& box, double tolerance);

/// With a line in the place of each function that strays from its chord by less than this share of
/// its rise.
Expression straightened(const Expression& expression, const Box& box, double tolerance);

/// Proves by bisection that the formula is finite all over the box, or closes in on a point where
/// it is not. Gives up after `most_boxes`.
Certificate certify(const Expression& expression, const Box& box, Index most_boxes);

}  // namespace cfr
