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
inline constexpr double kMostEvidenceDigits = 25.0;
inline constexpr double kFreeTuning = 1.5;      // A usual parameter's share of `fine_tuning`
inline constexpr double kLeastUnshared = 1e-3;  // No leverage counts as nearer to 1 than this.
inline constexpr double kPolePrice = 40.0;
inline constexpr double kPoleGain = 4.0;  // A pole must also halve the errors.
inline constexpr double kRowsForDoubt =
    20.0;  // Few rows are seldom brought unless they show something.
inline constexpr double kTieBreak = 1e-3;  // It orders two scores, and is far below any evidence.

inline constexpr Index kNoiseRows = 400;    // Kinds of noise are compared on so many rows.
inline constexpr double kPureFloor = 1e-3;  // Times the least size of the target
inline constexpr std::array kFloorQuantiles{0.1, 0.5};  // Of the sizes of the target
inline constexpr double kSingleFloor =
    1e-12;  // Derived: a smaller floor's weights overflow a float.
inline constexpr double kNoiseInertia = 2.0;  // A new kind of noise must gain this much.
inline constexpr double kRootPrice = 5.0;  // This and the next two are what a kind of noise costs.
inline constexpr double kRelativePrice = 4.0;
inline constexpr double kFloorPrice = 10.0;
inline constexpr double kTiedShare = 0.12;  // A target with a value so common has constant noise.
inline constexpr Index kLeastTies = 5;
inline constexpr double kOutlierPrice = 2.0;  // These two keep normal noise from naming an outlier.
inline constexpr double kFirstOutlierPrice = 3.0;
inline constexpr double kRoughVariance = 0.01;  // A fit that leaves more may be missing a feature.
inline constexpr double kLongTailErrors =
    1.5;  // A kurtosis of so many standard errors shows a tail.
inline constexpr double kLeastRowWorth = 0.2;
inline constexpr double kMostOutlierShare = 0.28;
inline constexpr double kOutlierReach = 2.0;       // An outlier may lie anywhere in so many ranges.
inline constexpr double kOutlierRounding = 1e-18;  // Below this share of the target, no row is one.
inline constexpr double kOutlierRowWork = 60.0;    // Of listing them, for each row
inline constexpr Index kLeastFreeRows = 6;  // Besides the outliers and a row for each parameter
inline constexpr Index kFewRows = 100;      // Up to here, fits also start from random subsets.
inline constexpr Index kFewParameters = 3;  // They must have no more, unless they are planes.
inline constexpr Index kFewPlaneParameters = 7;
inline constexpr int kRandomSubsets = 8;
inline constexpr double kLeastSkew = 2.0;  // Derived: the shift is then one standard error.
inline constexpr double kLargestSkew =
    1.0;  // Past this, the mean hangs on tails that no row shows.
inline constexpr double kRowsForCorrelation = 20.0;

inline constexpr double kOversampling = 4.0;  // Derived: a wave then starts within 1/16 of a turn.
inline constexpr double kLeastTurns = 2.0;    // A slower wave can't be told from a trend.
inline constexpr Index kSpectralPeaks = 4;

inline constexpr Index kMostRivals = 5;
inline constexpr double kRivalWithin = 9.2;  // A rival has at least 1% of the choice's weight.
inline constexpr double kSameFit = 1e-3;     // Two fits whose χ² differ by less are one.

inline constexpr Index kLongTable = 20'000;  // Past so many rows, a final fit takes few steps.
/// So many rows are measured even when time is up.
inline constexpr Index kAlwaysAffordable = 20'000;
inline constexpr double kAllRowsShare = 0.4;  // Of a run's work, for the last step on all rows
inline constexpr Index kBlockCells = 40'000;
inline constexpr double kPlausibleRise = 30.0;  // It allows for tails far longer than normal ones.
inline constexpr std::array kSoftnesses{0.3, 0.03, 3e-3, 3e-4};
inline constexpr Thoroughness kShortRefit{4, 1e-3};
inline constexpr Thoroughness kLongTableRefit{8, 0.1};
inline constexpr Thoroughness kFullRefit{40, 1e-6};
inline constexpr double kRefitAllowance = 1.0;  // One unit of χ² is within the noise of a score.
inline constexpr double kCalibrationStep = 0.3;
inline constexpr SimplexOptions kSimplex{4, 200, 50};  // The last two are for each dimension,
inline constexpr Index kMostSimplexScale = 4;          // up to so many.

}  // namespace cfr
