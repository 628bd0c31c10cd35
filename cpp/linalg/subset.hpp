#pragma once

// Subset selection chooses the terms of a sparse sum.

#include <vector>

#include "core/budget.hpp"

namespace cfr {

struct Subset {
    std::vector<Index> columns;
    Vector weights;
    double score = kInfinity;  ///< rows × log(sum of squares), plus the columns' prices
};

/// A few of very many columns that add up to the target. It adds far more than it needs and then
/// drops them, since a greedy choice among similar columns is seldom right at first.
///
/// It works on the columns, not on their products, so it can tell an exact fit from a close one.
/// Of the columns from `first_scarce`, it takes at most two.
Subset choose_subset(const Matrix& columns, const Vector& target, const Array& prices,
                     Index first_scarce, Effort& effort);

/// The same among a few columns, of which it may take any number. None unless they fit exactly.
Subset exact_subset(const Matrix& columns, const Vector& target, const Array& prices,
                    Effort& effort);

}  // namespace cfr
