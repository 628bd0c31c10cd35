#pragma once

// Stepwise selection chooses which parameters a fit should have.

#include <vector>

#include "core/types.hpp"

namespace cfr {

/// Forward and backward selection of parameters on the quadratic model that normal equations give.
/// Each change is one sweep of the matrix (Goodnight 1979), after which the gain of adding and the
/// cost of dropping any parameter can be read off.
class Stepwise {
public:
    /// `equations` are as `LeastSquares::linearise` gives them at `parameters`. The first
    /// `included` of those are included, and an excluded parameter is 0.
    Stepwise(const Matrix& equations, const Vector& parameters, Index included = 0);

    [[nodiscard]] bool included(Index i) const { return included_[i]; }

    /// By how much the sum of squares changes, up or down, if `i` is toggled.
    [[nodiscard]] double delta_rss(Index i) const;

    void toggle(Index i);

    /// The best values of the included parameters.
    [[nodiscard]] Vector solution() const;

private:
    Index count_;
    Matrix table_;
    Vector diagonal_;
    std::vector<bool> included_;
};

}  // namespace cfr
