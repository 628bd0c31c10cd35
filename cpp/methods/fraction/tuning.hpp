#pragma once

// These numbers steer the search for fractions. Those marked as tuned were tuned on the six
// standard sets and the CFR paper's 19, which benchmarks/README.md reports on. All others are
// arbitrary unless they are marked as derived.

#include "methods/tuning.hpp"
#include "search/problem.hpp"

namespace cfr {

/// More rows would tell structures apart a little better, but leave time to try fewer of them.
constexpr Sampling kFractionSampling{6'000, 2'000'000};

/// The evidence already charges about 1 for each parameter. These prices come on top, for the
/// search having had its pick: of few linear models, but of a great many fractions.
constexpr Prices kFractionPrices = [] {
    Prices prices{Criterion::Evidence};
    prices.parameter_rows = 0.1;       // Tuned
    prices.linear_parameter = 0.1;     // Tuned
    prices.nonlinear_parameter = 2.0;  // Tuned
    prices.nonlinear_slope = 1.0;
    prices.nonlinearity = 16.0;  // Tuned
    prices.input_choice = 2.0;   // Tuned
    prices.extrapolation = 1.0;
    prices.minds_poles = true;
    return prices;
}();

/// A fraction of the one before counts as one more node, which must lower the loss by more than a
/// mere refit would. Its own prices would leave out the parameters inside the other.
constexpr Prices kStackedPrices{Criterion::Loss, 0.0, 0.005};

// The population
constexpr Index kAgentsPerBreadth = 12;   // Derived: the published tree has 3 + 9 below its root.
constexpr Index kMostCoefficients = 500;  // At a start, since a step of a fit takes their cube
constexpr Index kGenerationsAfterExact = 50;  // Tuned: the first exact fit may not be the shortest.
constexpr double kPoleChance = 0.04;          // Of trying a fraction that may have a pole
constexpr double kCrossChance = 0.1;          // Otherwise, of crossing with some agent's pocket
constexpr double kRestChance = 0.05;          // Otherwise, of going on with the pocket as it is
constexpr double kAfreshChance = 0.3;         // That an idle supporter starts from nothing
constexpr Index kStaleResets = 4;  // Tuned: all start anew if the root is idle for so many resets,
constexpr double kDeepOptimum = 1e-3;  // and leaves less than this share of the variance.

// Mutation
template <class Mutator>
constexpr std::array<Weighted<bool (Mutator::*)()>, 10> kMutations{{
    {&Mutator::split_level, 2.0},
    {&Mutator::grow_bump, 1.5},
    {&Mutator::toggle_input, 1.5},
    {&Mutator::grow, 1.0},
    {&Mutator::drop_coefficients, 1.0},
    {&Mutator::merge_levels, 1.0},
    {&Mutator::add_coefficients, 0.4},
    {&Mutator::remove_level, 0.3},
    {&Mutator::interpose_level, 0.3},
    {&Mutator::regrow, 0.2},
}};
constexpr Bounds kLogBumpWidth{-0.7, 1.0};  // In the input's deviations
constexpr Bounds kLogSplitSize{-1.0, 1.0};  // Of the constant at which a level is split
constexpr Bounds kMergeNoise{0.2, 1.0};   // So that the flattest level isn't always the one merged
constexpr Bounds kSlopeShare{0.2, 0.9};   // Below 1, so that a new slope makes no pole
constexpr double kFaintNumerator = 0.01;  // A new bottom level hardly changes the value.
constexpr double kInterposedNumerator = 0.1;  // The levels below a new one keep a little say.
constexpr double kUsedInputChance = 0.7;      // That a new slope is on an input in use
constexpr Index kMostCleared = 4;             // Coefficients that one mutation drops
constexpr Index kMostSlopes = 3;              // That one mutation adds

// A level from a regression
constexpr double kInputsInUseChance = 0.7;    // That it takes only inputs in use
constexpr Index kMostDenominatorInputs = 12;  // The regression's work grows with their square.
constexpr Thoroughness kPoleFit{6, 0.5};      // Half of such levels get this fit.

// Fitting. Slopes in standard units are seldom far above 1/2. Noisy data also warrants gentle
// curvature, but precise data needs large coefficients deep down.
constexpr double kTopRidge = 5.0;    // Tuned: on the slopes of g0
constexpr double kDeepRidge = 10.0;  // Tuned: on all below g0, times the residuals' variance
constexpr double kLevelling = 0.3;   // The share of damping that is the same for all coefficients
constexpr double kDampingGrowth = 3.0;  // A fit starts with so many times the last one's damping,
constexpr Bounds kStartDamping{1e-12, 3e-3};  // but within these bounds.
constexpr double kConstantBias = 3.0;         // A slope so many times the constant fixes the gauge.
constexpr int kSimplexRounds = 3;  // Another follows whenever the barrier finds a new minimum.
constexpr Index kBlockRows = 16 * kStripRows;  // So many rows' gradients stay in the cache.

// The local search
constexpr Thoroughness kSelectionFit{4, 0.5};   // After each change of the active slots
constexpr Thoroughness kContenderFit{10, 0.1};  // For a solution within reach of its rival
constexpr double kWithinReach = 6.0;   // How far an estimate may be from the rival and still win
constexpr int kSelectionRounds = 8;    // At most
constexpr double kFurtherGains = 2.0;  // Later rounds may gain so many times what the last one did.
constexpr int kRepairs = 2;            // Refits for a pole that the barrier has missed
constexpr Index kRowsOnEachSide = 3;   // Of a pole, for the data to bear it out

// Stepwise selection
constexpr Index kCandidates = 20;       // Inactive slots that are weighed in a round
constexpr int kMostAdded = 3;           // In a round, since the quadratic model holds only so far
constexpr int kMostDropped = 2;         // Likewise
constexpr double kTrialDiscount = 0.7;  // A damped step understates what a new coefficient can do.
constexpr double kSelectionGrowth = 10.0;        // Its damping is so many times the last fit's,
constexpr Bounds kSelectionDamping{1e-4, 1e-2};  // but within these bounds,
constexpr double kDampingPerVariance = 0.1;  // of which the lower falls to this times the variance.
constexpr double kLinearDamping = 1e-6;      // A linear model's is this times the variance.

// The barrier. A height is the denominator over its value at a typical point.
constexpr double kFractionStretch = 1.6;  // The margin adds 30% of a symmetric input's width.
constexpr double kInBox = 2.0;            // The barrier's strength there
constexpr double kInMargin = 1.5;         // There a pole only costs a few dozen in χ².
constexpr double kReach = 0.15;           // The height below which it is felt
constexpr double kStraightBelow = 1e-3;   // The height below which it goes on as a line
constexpr int kDescentSteps = 6;          // Towards a minimum of the denominator
inline constexpr std::array kFirstSteps{0.6, 0.1};  // Of those descents, in widths of the box
constexpr double kLeastDrop = 0.2;       // A new minimum is watched if it is lower by this share,
constexpr double kHighestWatched = 0.5;  // and below this height.

// Simplifying the choice
constexpr Thoroughness kSimplerFit{8, 0.5};      // After losing levels or slopes
constexpr Index kSlopesPerDrop = 6;              // One in so many goes at a time.
constexpr Thoroughness kRedundancyFit{40, 0.5};  // An exact fit must become exact again,
constexpr double kExactDamping = 1e-5;           // and starts close to that.

// Integers and rounded terms. A level's finest detail is scaled to one of the multiples.
constexpr std::array<double, 17> kMultiples{1,  2,  3,  4,  5,   6,   7,   8,  9,
                                            10, 12, 20, 50, 100, 300, 1e3, 1e4};
constexpr double kProvisionalScale = 1e6;   // Derived: far above the largest multiple
constexpr double kNegligibleShare = 1e-7;   // Of a term's span, for a coefficient to be no detail
constexpr double kPricePerLogarithm = 1.0;  // Of the multiple, for each coefficient
constexpr Thoroughness kPinnedFit{8, 0.3};  // Around the coefficients that have no free scale
constexpr SimplexOptions kRoundedSimplex{2, 60, 20, 0.2};  // Its step is in RMS residuals.

}  // namespace cfr
