#pragma once

// These numbers steer the portfolio and the searches that only it has. Those marked as tuned
// were revised while it was tuned on the Feynman and Strogatz laws and on SRBench's black-box sets,
// as docs/accuracy.md says. The forms and the outer functions were chosen with textbook laws in
// mind. All else is arbitrary unless it is marked as derived.

#include "methods/portfolio/portfolio.hpp"

namespace cfr {

// The members' shares of the work, all tuned
constexpr Shares kGpShares{0.2, 0.6};
constexpr Shares kPowerLawShares{0.12, 0.04};
constexpr Shares kPartPowerLawShares{0.05, 0.04};  // In a portfolio for a part of a problem
constexpr Shares kMctsShares{0.2, 0.1};
constexpr Shares kTransformedShares{0.35, 0.02};
constexpr Shares kSparseSumShares{0.3, 0.02};
constexpr Shares kCurveShares{0.15, 0.15};           // Until it has made its passes
constexpr Shares kLikeTermShares{0.2, 0.2};          // Likewise. This and the next are arbitrary.
constexpr Shares kLikeTermSharesOfMany{0.05, 0.06};  // With several inputs
constexpr Shares kGrammarShares{0.05, 0.05};
constexpr Shares kFractionShares{0.03, 0.2};

// Granting work
constexpr double kLawlikeSpan = 1e3;    // A target whose sizes span so much is no rough one.
constexpr double kBoost = 1.5;          // Tuned: a gain adds so many times a member's share,
constexpr double kGainLasts = 5e7;      // which fades by a factor of e over this much of its work.
constexpr double kRoundGrowth = 0.3;    // A round is this share of the work so far,
constexpr Bounds kRound{4e6, 6e7};      // and short at first, when there is most to learn.
constexpr double kLeastStepWork = 1e5;  // Any step is charged this, so that a turn always ends.
constexpr double kPortfolioWorkAfterExact = 1e8;  // About a tenth of a second

// Standard curves
constexpr double kCurvePasses = 12.0;  // In each, every curve gets one descent,
constexpr Index kCurveDraws = 12;      // from the best of so many starts.
constexpr double kNewMinimum =
    0.999;  // A descent that leaves more of the variance found nothing new.

// Sums of like terms
inline constexpr std::array kTrendDegrees{0, 2, 1, 3};  // A pass takes one step for each.
constexpr Index kPolynomialPasses = 4;
constexpr double kOriginShare = 0.15;        // Their origin is a round number so near the centre.
constexpr double kNewChoice = 5.0;           // After such a fall in the score,
constexpr Index kTrendsPerInput = 6;         // so many steps start from the front,
constexpr double kSmallerTrendChance = 0.7;  // and often not from the choice.
constexpr double kLateStepChance = 0.004;    // After those, most steps do nothing.
constexpr int kMostLikeTerms = 5;
constexpr Index kTermGuesses = 16;
constexpr Bounds kLogTournament{1.0, 6.0};   // A peak starts at the worst of so many rows.
constexpr Bounds kLogPeakWidth{-5.0, -1.2};  // This and the next are shares of the input's range.
constexpr Bounds kLogPoleDistance{-5.0, 0.5};
constexpr Bounds kLogEFolds{-1.0, 4.5};  // This and the next are over that range.
constexpr Bounds kLogDamping{-0.5, 3.0};
constexpr Index kDampedGuesses = 6;
constexpr double kCarrierChance = 0.4;     // That a step or a kink is times another input
constexpr int kWaveCarriers = 2;           // A wave is tried times so many.
constexpr double kRivalInputChance = 0.4;  // That a kink is between two inputs
constexpr double kClampChance = 0.25;      // That it cuts the whole sum off,
constexpr double kClampQuantile = 0.1;     // at this quantile of the target,
constexpr double kNearZeroClamp =
    0.2;  // or perhaps at 0 if that is within this share of its spread,
constexpr Bounds kClampStretch{1.0, 1.6};  // with the sum so much steeper

// Power laws
constexpr Index kMostPowerInputs = 12;  // Each has an exponent in every product.
constexpr Index kStartsInStep = 32;     // So many forms are fitted,
constexpr Index kRoundedInStep = 2;     // and the best are rounded,
constexpr double kFormSlack = 1.5;  // if they leave at most so many times the choice's variance,
constexpr double kAlwaysRounded = 1e-7;  // or less than this, which single precision blurs.
inline constexpr std::array kRoundingTolerances{0.02, 0.06, 0.12,
                                                0.26};  // The last takes any exponent.
constexpr double kTwoBracketsChance = 0.35;             // Rather than one
constexpr double kKeptPartChance = 0.7;  // That the first of the two is from the best form so far
constexpr double kExponentialChance = 0.08;   // That an exponential stands in a bracket's place
constexpr double kLoneFunctionChance = 0.25;  // That a bracket is a function, and no sum
constexpr double kSecondTermChance = 0.3;     // That a sum has two terms beside its 1
constexpr Bounds kLogTermSize{-3.0, 0.7};     // Beside that 1
constexpr double kNegativeTermChance = 0.4;   // Its size is then halved.
constexpr double kCurvedTermChance = 0.5;     // That a term is a function
constexpr double kComplementChance = 0.5;  // That the sum then is 1 - f, as with 1 - exp or 1 - cos
constexpr double kAngleChance = 0.3;       // That a function is a wave of an input in its own units
constexpr Bounds kLogOperandSize{-1.0, 1.7};  // Otherwise it is of a product of this size,
constexpr double kLargestExpOperand = 1.5;    // or at most this for exp.
constexpr Bounds kExponentDensity{0.0, 0.8};  // The share of a product's exponents that start at ±1

constexpr double kFullWeightQuantile = 0.5;  // No logarithm counts more than that of this size,
constexpr double kLeastLogWeight = 1e-12;    // nor less than this share of it.
constexpr Index kMostSignedInputs = 8;       // Every subset of their signs is tried.
constexpr double kBendingChance = 0.5;  // That a product is one along which the logarithms bend
constexpr Index kMostPowerSteps = 2;
constexpr double kLeastBend =
    0.2;  // An input with this share of the strongest effect may be the one
inline constexpr std::array kUnitExponents{1.0, 1.0, 2.0};  // that gets such an exponent.
constexpr double kSingularChance = 0.3;     // That its sum with 1 vanishes at the oddest row
constexpr double kNearlyOne = 0.995;        // But not quite, which would have no logarithm
constexpr double kWaveFactorChance = 0.15;  // That a term is a product times a wave
constexpr double kTwoAnglesChance = 0.3;
inline constexpr std::array kAngleFactors{1.0, 1.0, 1.0, 0.5};

// Sparse sums
constexpr Index kSumsInStep = 4;          // Each is for another transformation.
constexpr Index kMostSumRows = 400;       // Only a user's loss makes the screening rows more.
constexpr Index kMostGroups = 10;         // More leave room only for products of low degree.
constexpr double kRationalChance = 0.4;   // Of a ratio of sums
constexpr Bounds kLogProducts{3.0, 6.3};  // The dictionary has 20 to 540,
constexpr Bounds kLogRationalProducts{3.0, 5.5};  // or up to 240 if each makes two columns.
constexpr double kDenseChance = 0.3;           // That a ratio is of polynomials, with all of their
constexpr Bounds kLogDenseProducts{2.3, 3.6};  // 10 to 36 lowest terms
constexpr int kHighestDegree = 8;              // Of a product
constexpr int kLowestPower = -4;               // Of one input
constexpr int kHighestPower = 5;
constexpr double kNegativePowersChance = 0.6;  // That a dictionary has these,
constexpr double kRootsChance = 0.25;          // or these,
constexpr double kWavesChance = 0.6;           // or these,
constexpr double kExpOrLogChance = 0.2;        // or these
constexpr Bounds kAngleWidth{0.8, 30.0};   // An input with such a range may be an angle in radians.
constexpr Linear kProductPrice{8.0, 3.0};  // By its degree
constexpr double kSumSlack = 1.2;  // A sum is judged at up to so many times the choice's variance,
constexpr double kSmallerSumSlack = 10.0;  // or this if it is smaller, and so of use to the others,
constexpr double kExactVariance = 1e-20;   // or if it is all but exact.

// Symmetries. The tolerance is how far one may be broken, as a share of the fit's values.
constexpr Bounds kToleranceDecades{0.0, 1.7};  // It is so far above the fit's own error,
constexpr Bounds kTolerance{1e-4, 0.3};        // within these bounds.
constexpr double kAbsoluteShare = 0.3;  // Errors are absolute below this share of the mean square.
constexpr double kJoinChance = 0.85;    // That sums and differences are looked for
constexpr double kSlopeGap = 0.3;       // Their two slopes may differ by this share,
constexpr double kPairShare = 0.5;      // and take up this share of the tolerance.
constexpr double kGroupChance = 0.8;    // That products of powers are looked for
constexpr double kLargestExponent = 6.0;  // In such a product
constexpr double kExponentRidge = 0.01;   // In squared tolerances, to keep doubtful ones at 0
constexpr double kNegligibleRest = 0.2;   // Of the tolerance: so small a rest needs no exponent.
constexpr double kMostUnexplained = 0.4;  // Of a quantity's effect

/// The outer function is offset + function(u), or its reciprocal. The operator table undoes it.
struct Outer {
    /// Unless it is 1, the outer function has a factor of its own, which must be guessed.
    enum class Height : std::uint8_t { One, AboveTarget, LikeSpread };

    std::optional<Op> function;
    bool divides;
    double weight;
    Height height = Height::One;
    double offset = 0.0;
};

constexpr std::array<Outer, 10> kOuters{{
    {std::nullopt, false, 3.0},
    {std::nullopt, true, 1.0},
    {Op::Exp, false, 1.0},
    {Op::Sqrt, false, 1.0},
    {Op::Sqrt, true, 0.8},
    {Op::Asin, false, 0.5},
    {Op::Acos, false, 0.3},
    {Op::Log, false, 0.7, Outer::Height::LikeSpread},
    {Op::Tanh, false, 0.3, Outer::Height::AboveTarget},
    {Op::Exp, true, 0.4, Outer::Height::AboveTarget, 1.0},  // The logistic
}};
constexpr Bounds kLogHeadroom{-7.0, 0.0};   // Of a plateau above the target, as a share of it
constexpr Bounds kLogHeight{-1.0, 1.5};     // Of a logarithm, over the target's spread
constexpr double kKnownHeightChance = 0.5;  // That it is taken from a logarithm in the fit instead
constexpr Index kHeightsTried = 8;
constexpr int kOutersTried = 10;           // For one reduction
constexpr double kLeastSoundShare = 0.85;  // So many rows must be in the outer function's range.

// Searches in a transformation
constexpr Index kTransformedRows = 200;   // A law shows on few.
constexpr Index kTransformedNodes = 30;   // The size limit is between half of this and all of it.
constexpr double kTransformedWork = 3e7;  // For the first, and again after a large gain
constexpr double kWorkGrowth = 0.1;       // Each later one gets this share more.
constexpr double kLargeGain = 2.0;        // A fall in the logarithm of the error
constexpr double kWithinChoice = 25.0;    // A score so much worse may turn out better on all rows.

}  // namespace cfr
