#pragma once

#include "fit/least_squares.hpp"

namespace cfr {

struct MarquardtOptions {
    int iterations = 20;
    double tolerance = 0.1;  ///< The smallest gain in χ² that is worth another iteration
    double damping = 1e-3;   ///< At the start, relative to `damping_metric`
};

struct MarquardtSummary {
    Point point;
    double damping = 0.0;  ///< At the end: a good start for a related fit
};

/// Lowers the sum of squares plus the curve's penalty.
MarquardtSummary levenberg_marquardt(LeastSquares& problem, Vector start,
                                     const MarquardtOptions& options, const Budget& budget);

/// How strongly each parameter is damped: as in Marquardt's scaling, but with a floor, so that a
/// parameter with little effect can't run away.
Vector damping_metric(const Matrix& equations);

}  // namespace cfr
