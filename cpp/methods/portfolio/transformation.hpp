#pragma once

// A transformation poses the problem anew: target = factor × outer(a formula of the groups). The
// outer function is one such as exp or sqrt, which can be taken off the target.

#include "methods/portfolio/tuning.hpp"

namespace cfr {

/// A reduction is a guess that the target is `factor` times a function of `groups` alone.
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

struct Transformation {
    Reduction reduction;
    Index outer = 0;  ///< In the table of outer functions

    /// Makes a formula of the groups into a model of the target.
    [[nodiscard]] Expression around(const Expression& inner) const;

    void persist(Archive& archive);
};

/// The response is what the transformation's inner formula should give on some rows.
struct TransformedProblem {
    Transformation transformation;
    PartialResponse response;
};

/// Draws a transformation that suits the fit and the language, if one turns up. Unless
/// `may_be_plain`, it differs from the problem as it was given.
std::optional<TransformedProblem> draw_transformation(const Tree& fit, const Sample& rows,
                                                      bool may_be_plain, const Context& context);

}  // namespace cfr
