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

}  // namespace cfr
