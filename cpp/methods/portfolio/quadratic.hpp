#pragma once

// A quadratic through the rows gives a first idea of how a target bends.

#include <optional>

#include "core/types.hpp"

namespace cfr {

inline constexpr Index kMostQuadraticInputs =
    9;  // Derived: the screening rows are three for each term.

struct Quadratic {
    Matrix hessian;
    Array residuals;  ///< Weighted
};

/// Rows with a value or a weight that isn't finite don't count. Nothing if no fit can be made.
std::optional<Quadratic> fit_quadratic(Matrix inputs, const Array& target,
                                       const Array& root_weight);

}  // namespace cfr
