#pragma once

#include <optional>

#include "methods/portfolio/symmetries.hpp"
#include "trees/subsearch.hpp"

namespace cfr {

/// A way to pose the problem anew: target = factor × outer(a formula of the groups). The outer
/// function is one such as exp or sqrt, which can be taken off the target.
struct Transformation {
    Reduction reduction;
    Index outer = 0;  ///< In the table of outer functions

    /// A formula of the groups, as a model of the target.
    [[nodiscard]] Expression around(const Expression& inner) const;

    void persist(Archive& archive);
};

/// A transformation, and what its inner formula should give on some rows.
struct TransformedProblem {
    Transformation transformation;
    PartialResponse response;
};

/// A random transformation that suits the fit and the language, if one turns up. Unless
/// `may_be_plain`, it differs from the problem as it was given.
std::optional<TransformedProblem> draw_transformation(const Tree& fit, const Sample& rows,
                                                      bool may_be_plain, const Context& context);

}  // namespace cfr
