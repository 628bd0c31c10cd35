#pragma once

// The searches fit by Levenberg and Marquardt's method, on the normal equations.

#include "fit/least_squares.hpp"

namespace cfr {

struct Thoroughness {
    int iterations;
    double tolerance;  ///< The smallest gain in χ² that is worth another iteration
};

struct MarquardtOptions {
    Thoroughness thoroughness;
    double damping = 1e-3;   ///< At the start, relative to `damping_metric`
    double levelling = 0.0;  ///< As in `damping_metric`
};

struct MarquardtSummary {
    Point point;
    double damping = 0.0;  ///< At the end: a good start for a related fit
};

/// Lowers the sum of squares plus the curve's penalty.
MarquardtSummary levenberg_marquardt(LeastSquares& squares, Vector start,
                                     const MarquardtOptions& options, const Budget& budget);

/// How strongly each parameter is damped: by its own curvature, as in Marquardt's scaling, plus
/// `levelling` times the mean of all. That keeps a parameter with little effect from running away,
/// but only suits parameters in like units.
Vector damping_metric(const Matrix& equations, double levelling);

}  // namespace cfr
