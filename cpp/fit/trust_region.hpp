#pragma once

// Levenberg and Marquardt's method in Moré's form, for fits whose parameters are the result. The
// searches' own version solves the normal equations, which is quicker but keeps half of the digits.

#include "fit/least_squares.hpp"

namespace cfr {

/// A descent that can go no further has converged if it is this many standard errors away at most.
inline constexpr double kNearEnough = 1e-3;

struct DescentOptions {
    int iterations = 1'000;
    double tolerance = 1e-8;  ///< It ends this many standard errors from the minimum
};

struct Descent {
    Point point;
    int iterations = 0;
    bool converged = false;
    bool singular = false;  ///< The rows didn't tell all parameters apart
};

/// The parameters stay within the bounds.
Descent descend(LeastSquares& squares, const Box& bounds, Vector start,
                const DescentOptions& options, const Budget& budget);

/// The factor of the Jacobian and the residuals. Incomplete if the budget has expired.
Matrix r_factor_at(LeastSquares& squares, const Point& point, const Budget& budget);

}  // namespace cfr
