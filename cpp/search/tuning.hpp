#pragma once

// These numbers are shared by all searches. They are arbitrary, unless a comment derives them.

#include <array>

#include "fit/levenberg_marquardt.hpp"
#include "fit/nelder_mead.hpp"

namespace cfr {

inline constexpr Index kScreeningRows = 160;
inline constexpr double kMarginStretch = 1.5;  // New rows seldom lie further out than this.
inline constexpr Index kExtrapolationPoints = 128;
inline constexpr double kPushChance = 0.3;      // That an input of such a point is pushed outwards
inline constexpr double kFarAboveChance = 0.6;  // That its one far input is high and not low

/// To a search, too many parameters for Akaike's correction are bad, but better than no model.
inline constexpr double kDearestParameter = 1e6;
inline constexpr double kFreeDigits = 2.0;  // This and the next are e-folds of the variance.
inline constexpr double kMostPricedDigits = 12.0;
inline constexpr double kPolePrice = 40.0;
inline constexpr double kPoleGain = 4.0;   // A pole must also halve the errors.
inline constexpr double kTieBreak = 1e-3;  // It orders two scores, and is far below any evidence.

inline constexpr Index kLongTable = 20'000;  // Past so many rows, a final fit takes few steps.
/// So many rows are measured even when time is up.
inline constexpr Index kAlwaysAffordable = 20'000;
inline constexpr std::array kSoftnesses{0.3, 0.03, 3e-3, 3e-4};
inline constexpr Thoroughness kShortRefit{4, 1e-3};
inline constexpr Thoroughness kLongTableRefit{8, 0.1};
inline constexpr Thoroughness kFullRefit{40, 1e-6};
inline constexpr double kRefitAllowance = 1.0;  // One unit of χ² is within the noise of a score.
inline constexpr double kCalibrationStep = 0.3;
inline constexpr SimplexOptions kSimplex{4, 200, 50};  // The last two are for each dimension,
inline constexpr Index kMostSimplexScale = 4;          // up to so many.

}  // namespace cfr
