#pragma once

// These numbers steer the search for fractions. Each is derived, tuned on the sets that its comment
// names, or arbitrary.

#include "search/problem.hpp"

namespace cfr {

/// More rows would tell structures apart a little better, but leave time to try fewer of them.
inline constexpr Sampling kFractionSampling{6'000, 2'000'000};

/// Leaving rows out already charges about 2 for each parameter. These prices come on top, for the
/// search having had its pick: of few linear models, but of a great many fractions.
inline constexpr Prices kFractionPrices = [] {
    Prices prices{Criterion::LeftOut};
    prices.linear_parameter = 0.1;
    prices.nonlinear_parameter = 2.0;
    prices.nonlinear_slope = 1.0;
    prices.nonlinearity = 12.0;
    prices.input_choice = 2.0;
    prices.extrapolation = 1.0;
    prices.minds_poles = true;
    return prices;
}();

/// A fraction of the one before counts as one more node, which must lower the loss by more than a
/// mere refit would. Its own prices would leave out the parameters inside the other.
inline constexpr Prices kStackedPrices{Criterion::Loss, 0.0, 0.005};

/// The margin then adds 30% of the width for a symmetric input, and more beside a long tail.
inline constexpr double kFractionStretch = 1.6;

/// The first exact fraction may not be the shortest.
inline constexpr Index kGenerationsAfterExact = 50;

/// The share of damping that is the same for all coefficients, which are in like units.
inline constexpr double kLevelling = 0.3;

}  // namespace cfr
