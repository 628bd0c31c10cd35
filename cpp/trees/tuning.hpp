#pragma once

// These numbers are shared by the searches over trees. Each is derived, tuned on the sets that its
// comment names, or arbitrary.

#include "fit/levenberg_marquardt.hpp"
#include "search/problem.hpp"

namespace cfr {

inline constexpr Sampling kTreeSampling{3'000, 1'000'000};

inline constexpr Prices kTreePrices = [] {
    Prices prices{Criterion::LeftOut};
    prices.node = 1.6;
    prices.node_per_row =
        0.0025;  // However many rows, a node must gain what a reader would notice.
    prices.function = 3.0;
    prices.variable = 1.0;
    prices.nonlinearity = 12.0;  // The search has had its pick of so many.
    prices.digit = 1.0;
    prices.extrapolation = 12.0;
    prices.minds_poles = true;
    return prices;
}();

inline constexpr Thoroughness kNoFit{0, 0.0};
inline constexpr Thoroughness kGlanceFit{3, 1.0};
inline constexpr Thoroughness kBriefFit{4, 0.5};
inline constexpr Thoroughness kUsualFit{8, 0.2};
inline constexpr Thoroughness kLongFit{25, 0.3};
inline constexpr Thoroughness kFinalFit{60, 1e-3};

/// A fit that leaves less of the target's variance may be close to a law.
inline constexpr double kLawlikeVariance = 0.01;

}  // namespace cfr
