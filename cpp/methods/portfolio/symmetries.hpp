#pragma once

#include <vector>

#include "trees/tree.hpp"

namespace cfr {

/// A guess that the target is `factor` times a function of `groups` alone.
struct Reduction {
    Expression factor = Expression::fixed(1.0);
    std::vector<Expression> groups;
};

/// Reads off the derivatives of a close fit which inputs act only through a sum or a difference,
/// and which only through products of powers. That is dimensional analysis without the units.
///
/// A symmetry may be broken by `tolerance`, relative to the fit's values. There are many ways to
/// write one reduction, and each call draws one.
Reduction reduce(const Expression& fit, double tolerance, const Context& context);

}  // namespace cfr
