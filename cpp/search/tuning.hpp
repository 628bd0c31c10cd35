#pragma once

// These numbers are shared by all searches. Each is derived, tuned on the sets that its comment
// names, or arbitrary.

#include <array>

#include "fit/levenberg_marquardt.hpp"
#include "fit/nelder_mead.hpp"

namespace cfr {

inline constexpr Index kScreeningRows = 160;
inline constexpr double kMarginStretch = 1.5;
inline constexpr Index kExtrapolationPoints = 128;
inline constexpr double kPushChance = 0.3;
inline constexpr double kFarAboveChance = 0.6;

/// To a search, too many parameters for Akaike's correction are bad, but better than no model.
inline constexpr double kDearestParameter = 1e6;
inline constexpr double kFreeDigits = 2.0;
inline constexpr double kMostPricedDigits = 12.0;
inline constexpr double kPolePrice = 40.0;
inline constexpr double kPoleGain = 4.0;
inline constexpr double kTieBreak = 1e-3;

inline constexpr Index kLongTable = 20'000;
inline constexpr Index kAlwaysAffordable = 20'000;
inline constexpr std::array kSoftnesses{0.3, 0.03, 3e-3, 3e-4};
inline constexpr Thoroughness kShortRefit{4, 1e-3};
inline constexpr Thoroughness kLongTableRefit{8, 0.1};
inline constexpr Thoroughness kFullRefit{40, 1e-6};
inline constexpr double kRefitAllowance = 1.0;
inline constexpr double kCalibrationStep = 0.3;
inline constexpr SimplexOptions kSimplex{4, 200, 50};
inline constexpr Index kMostSimplexScale = 4;

}  // namespace cfr
