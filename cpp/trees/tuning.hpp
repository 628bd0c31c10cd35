#pragma once

// These numbers are shared by the searches over trees.

#include "fit/levenberg_marquardt.hpp"
#include "search/problem.hpp"

namespace cfr {

// The prices were tuned together on the Feynman and Strogatz laws and on SRBench's black-box sets.
inline constexpr Prices kTreePrices = [] {
    Prices prices{Criterion::LeftOut};
    prices.node = 1.6;
    // However many rows, a node must gain what a reader would notice.
    prices.node_per_row = 0.0025;
    prices.function = 3.0;
    prices.variable = 1.0;
    prices.nonlinearity = 12.0;  // The search has had its pick of so many.
    prices.digit = 1.0;
    prices.extrapolation = 12.0;
    prices.minds_poles = true;
    return prices;
}();

// These were tuned on two thirds of the measured sets, and on the black-box sets.
inline constexpr Prices kTreeEvidencePrices = [] {
    Prices prices = kTreePrices;
    prices.criterion = Criterion::Evidence;
    prices.node = 0.9;
    prices.brevity = 0.9;
    prices.function = 2.5;
    prices.nonlinearity = 2.0;
    prices.wave = 14.0;
    prices.oddity = 8.0;
    prices.parameter_rows = 0.35;
    prices.no_relation = 4.0;
    prices.standard_base = 2.5;
    prices.standard_share = 0.6;
    // With `variable`, this makes the 2·log(n) that the best of n idle inputs gains by chance.
    prices.input_choice = 1.0;
    return prices;
}();
inline constexpr double kEvidenceTameWithin = 1.5;  // Under constant noise, for `kTameWithin`
inline constexpr double kCloseVariance = 0.02;      // A closer fit pays less for straying,
inline constexpr double kLeastDoubt = 0.15;         // down to this share.

// These are arbitrary.
inline constexpr double kFewWavePoints = 25.0;      // A wave through so few points costs double.
inline constexpr double kPointsPerTurn = 4.0;       // With fewer, it may be an alias,
inline constexpr double kAliasWaves = 2.0;          // and counts as so many more.
inline constexpr double kRepeatedTurns = 5.0;       // A wave with more turns,
inline constexpr double kClearPointsPerTurn = 6.0;  // each on more points,
inline constexpr double kRepeatedWave = 0.35;       // counts as this share of one.
inline constexpr double kNestedWave = 0.5;          // For each function inside a wave
inline constexpr double kRootOddity = 0.35;         // A root bends a curve, but costs no parameter.
inline constexpr double kHarmonicRebate = 0.35;     // Of a wave
inline constexpr double kJumpOddity = 0.75;
inline constexpr double kKinkOddity = 1.0;
inline constexpr double kFewBreakRows =
    5.0;  // A break with so few rows on one side is one more oddity.
inline constexpr double kUsualPower = 4.0;     // A larger exponent is an oddity.
inline constexpr double kTameWithin = 0.5;     // A tree may pass the target's range by this share.
inline constexpr double kWildest = 100.0;      // A pole counts as straying by so many ranges.
inline constexpr double kLooseBounds = 100.0;  // Intervals may overstate a range by this factor.
/// Soaring between the rows costs less than beyond them.
inline constexpr double kSpikeShare = 0.25;
/// A law needs so many rows for each parameter squared.
inline constexpr double kRowsPerTrust = 20.0;

// These two are derived from the digits of single and double precision.
inline constexpr double kSingleDownTo = 1e-8;  // Below this variance, rounding would show.
/// A fit that has moved a phase so far has fitted rounding errors.
inline constexpr double kRunawayPhase = 1e4;

// All that follow are arbitrary.
inline constexpr Sampling kTreeSampling{3'000, 1'000'000};
inline constexpr double kLawlikeVariance = 0.01;  // A fit that leaves less may be close to a law.

inline constexpr Thoroughness kNoFit{0, 0.0};
inline constexpr Thoroughness kGlanceFit{3, 1.0};  // It shows whether a tree has any promise.
inline constexpr Thoroughness kBriefFit{4, 0.5};   // It follows a small change to a fitted tree.
inline constexpr Thoroughness kUsualFit{8, 0.2};   // It comes before a tree is judged.
inline constexpr Thoroughness kLongFit{25, 0.3};   // It starts from guessed constants.
inline constexpr Thoroughness kFinalFit{60, 1e-3};
inline constexpr double kFirstDamping = 5e-3;  // Times the variance, since a close fit needs little

inline constexpr double kNearlyConstant = 0.03;  // A subtree that varies less may become a number.
inline constexpr double kNearlyStraight = 0.01;  // A function that bends less may become a line.
inline constexpr int kMostPrunings = 12;
/// A tree so many nodes over the size limit may still fit it without its factors near 1.
inline constexpr Index kSpareCoefficientNodes = 10;
inline constexpr double kNearUnitCoefficient = 0.05;
inline constexpr double kLargestWorsening = 1.2;  // Of the variance, for dropping those factors

inline constexpr double kWorthOfRoundness = 4.0;  // A round constant may raise the score by this.
inline constexpr double kWorthOfTie =
    9.0;  // Derived: a harmonic is in tune within three standard errors.
inline constexpr int kLargestDenominator = 6;  // Of an exponent that is a small ratio
/// An exponent so near a multiple of 1/2 tries that.
inline constexpr double kNearHalfExponent = 0.2;
inline constexpr double kNearOne = 0.25;          // Another constant so near ±1 tries that.
inline constexpr double kPreciseVariance = 5e-5;  // For each row: it pins a factor to about 1%.
inline constexpr double kRoundingError =
    1e-9;  // An exact fit's constants that differ by less are one.
inline constexpr Index kLargestRegrouped = 45;
/// Only so small a tree is rounded during the search.
inline constexpr Index kLargestContender = 40;
inline constexpr Index kRoundedAtOnce = 4;
inline constexpr double kWorthOfRounding = 50.0;  // The most that it is likely to lower a score
inline constexpr double kRoundingShare = 0.05;    // Of the work
inline constexpr Index kMostRoundedShapes = 10'000;

inline constexpr double kFirstNoiseLook = 1.5e7;  // In units of work
inline constexpr double kNoiseLookGrowth = 2.5;  // The work grows by this factor between two looks,
inline constexpr double kNoiseLookShare = 0.15;  // and they take at most this share of it.
inline constexpr double kLastArmWork = 1e7;
inline constexpr double kScepticShare = 0.3;  // Of the leader's work
inline constexpr Index kMostEndings = 3;  // A search that ends by itself is begun so often at most.
inline constexpr Index kMostFirstInputs = 20;
inline constexpr Index kSmallerFormulas = 3;

// On more rows than the sample
inline constexpr double kDecidingShare = 0.2;        // Of the search's work
inline constexpr double kDecidingRowWork = 1'200.0;  // What a row usually costs there
inline constexpr double kLeastGrowth = 1.3;
inline constexpr double kBurdenDecay =
    0.75;  // The price of a node grows with the fourth root of the rows.
inline constexpr Index kDecidingFinalists = 6;
inline constexpr double kDecidingWithin = 30.0;  // Of the best score
inline constexpr Index kMostWeakNodes = 18;
inline constexpr int kIdleExtensions = 3;

inline constexpr Index kRunnersUp = 16;
inline constexpr double kRunnerUpWithin = 20.0;  // Of the best score, before any is rounded

inline constexpr double kTightChance = 0.4;   // That a restart gets a tighter size limit
inline constexpr double kTightest = 12.0;     // In nodes
inline constexpr double kLoosestShare = 0.7;  // Of the way from there to the limit, in logarithms
inline constexpr double kBestStartChance = 0.3;
inline constexpr double kSmallestStartChance = 0.4;
inline constexpr double kStillResponse = 0.1;  // A subsearch goes on if its response moves less.

inline constexpr double kWorkAfterExact = 5e7;
inline constexpr double kShortExact = 7.0;  // Past this size, the wait grows with the size squared,
inline constexpr double kMostWaitRoot = 4.0;  // up to the square of this factor.

}  // namespace cfr
