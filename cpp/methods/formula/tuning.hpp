#pragma once

// These numbers steer the fit of a given formula. All are arbitrary.

#include "fit/trust_region.hpp"
#include "methods/tuning.hpp"

namespace cfr {

// Each round descends from the best of a few random starts.
constexpr Index kRowsForStarts = 1'000;       // They only have to tell the minima apart.
constexpr Index kRounds = 8;                  // There are so many,
constexpr Index kRoundsPerParameter = 12;     // so many more for each that must be drawn,
constexpr Index kMostRounds = 100;            // up to this.
constexpr Index kDraws = 30;                  // In a round
constexpr Index kWaveDraws = 50;              // The same for a frequency,
constexpr Index kDrawsPerThreeRows = 2;       // whose minima grow in number with the rows
constexpr DescentOptions kRoughly{40, 1e-2};  // A round's descent
constexpr DescentOptions kRefiningDescent{100, kNearEnough};  // Far enough to tell convergence

// Of two minima that are as good, the one with the smaller sum of log |parameter| is preferred.
constexpr double kTiedGap = 1e-3;         // They are as good within this much χ²,
constexpr double kTiedRounding = 1e3;     // or so many times the rounding errors.
constexpr double kNegativePrice = 3.0;    // A negative parameter adds this to the sum.
constexpr double kLeastPreference = 0.5;  // The sums must differ by this.

// A fit with less work in an iteration than this needs no thread to watch for interrupts.
constexpr Index kBriefIteration = 100'000;
constexpr Index kRowsPerParameter = 10;  // Solving for a step costs about as much as so many rows.

// Starts. Sizes are drawn evenly in their logarithm.
constexpr Index kRowsForSizes = 32;       // On so many the subtrees' values are measured.
constexpr Index kDeepestReading = 500;    // The reading recurses, and the stack must hold it.
constexpr double kPositiveChance = 0.7;   // Most parameters that people write are positive.
constexpr Bounds kSizeNoise{0.5, 2.0};    // Times the size that is asked of a parameter
constexpr Bounds kFreeSize{0.1, 10.0};    // If none is asked
constexpr Bounds kTermRatio{0.03, 10.0};  // Of one term of a sum to the other
constexpr double kCancelChance = 0.6;     // That a constant cancels the term beside it somewhere
constexpr double kAmongRowsChance = 0.7;  // That this is among the rows
constexpr Bounds kBeyond{0.01, 10.0};  // Otherwise so many ranges beyond them; likewise for a bound
constexpr Bounds kConstantExponent{0.4, 3.0};
constexpr Bounds kExponentOfOpenBase{0.3, 10.0};  // A varying one, if the base is a parameter
constexpr Bounds kEFolds{0.1, 10.0};              // Of such a power over the rows
constexpr Bounds kExpOperand{0.3, 30.0};  // Also of a sigmoid, and any other varying exponent
constexpr Bounds kVastExpOperand{0.3, 1'000.0};  // As for a narrow peak
constexpr double kModestChance = 0.7;            // Of the first of those two
constexpr Bounds kArcOperand{0.1, 0.7};          // It must stay within -1..1.
constexpr double kSpectralChance = 0.3;          // That a frequency is a peak of the periodogram
constexpr Bounds kLogOperand{0.1, 100.0};

}  // namespace cfr
