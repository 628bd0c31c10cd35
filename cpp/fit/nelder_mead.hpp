#pragma once

// Nelder and Mead's simplex minimises a function that may have no derivatives.

#include <functional>

#include "core/budget.hpp"

namespace cfr {

struct SimplexOptions {
    Index runs = 4;          ///< Each builds a new simplex around the best point so far
    Index iterations = 250;  ///< Of a run, at most
    Index stagnation = 10;   ///< A run ends after so many iterations without progress
    double step = 0.5;       ///< The edge of a new simplex
};

/// Moves `point` downhill and returns its cost. A cost may be infinite, but not NaN.
double nelder_mead(const std::function<double(const Vector&)>& cost, Vector& point,
                   const SimplexOptions& options, const Budget& budget);

}  // namespace cfr
