#pragma once

// These numbers steer the Monte Carlo searches. The default one was tuned as a whole, on Nguyen's
// problems 5, 6 and 7 among others, but no record says which numbers that moved. So all count as
// arbitrary unless they are marked as derived.

#include "methods/tuning.hpp"

namespace cfr::mcts {

// Players
constexpr Index kTreesPerStart = 3;    // Derived: as it stands, fitted, and with an offset
constexpr Index kPlayers = 8;          // For each unit of breadth
constexpr Index kIdleTurns = 25;       // After so many a player starts again.
constexpr double kAfreshChance = 0.6;  // That it then starts from a constant, with few operators
constexpr Bounds kOperatorShare{0.0, 0.4};  // Of those beyond the basic ones, that it then has
constexpr double kTightLimitChance = 0.7;   // That it gets a tighter limit on its size
constexpr double kFirstWork = 1e5;  // Steps begin short, since a portfolio may have little to give,
constexpr double kStepGrowth = 0.3;               // grow by this share of the work so far,
constexpr double kWorkInStep = 6e6;               // and end at this, for each player.
constexpr double kRegrowingWorkAfterExact = 2e8;  // About a fifth of a second

// Cutting a hole
constexpr double kReplaceAllChance = 0.1;  // That it is the whole tree
constexpr double kNewTermChance = 0.25;    // Otherwise, that it is a new term of the whole
inline constexpr std::array kHoleUses{
    0.5, 0.8};                           // Otherwise, cumulative, for the first two of Hole::Use
constexpr Index kLeastTokens = 3;        // Its limit is at least this,
constexpr Index kTokenChoices = 3;       // and one of so many,
constexpr Index kTurnsPerToken = 8;      // with one more for so many idle turns.
constexpr Index kPlayoutsPerToken = 12;  // Of that limit
constexpr Index kMostInputs = 8;         // Among its tokens
constexpr double kCoreChance = 0.6;  // That the old subtree is offered without its outer functions,
constexpr double kCoreShare = 0.8;   // as a part of it with this share of the variables

// Filling a hole
constexpr Bounds kLogConstant{-1.0, 2.0};  // The size of a new constant
constexpr double kNegativeChance = 0.3;    // Of such a constant
constexpr Bounds kPlainUnits{0.03, 30.0};  // An input with another deviation is in odd units.
constexpr double kRescaleChance = 0.3;     // That an input in plain units gets a slope
constexpr double kOddRescaleChance = 0.9;  // The same in odd units
constexpr Bounds kLogSlope{-1.5, 2.0};     // Per deviation of the input
constexpr double kShiftChance = 0.4;       // That it also gets an offset
constexpr double kAddedShare = 0.03;       // The size of a new term, over that of what it joins
constexpr double kUnscaledChance = 0.3;    // That a factor or a replacement keeps its own size
constexpr double kFirstIntercept = 1e-3;   // Of the target's scale, so that there is one to fit

// Rewarding a filled hole
constexpr Index kPrunableNodes = 8;   // A tree may be so far over the limit before it is pruned.
constexpr double kRewardFloor = 0.5;  // Log errors so far above the host's are all alike.
constexpr double kCloseVariance = 1e-11;      // A host that fits closer needs double precision.
constexpr double kLeastFirstVariance = 1e-5;  // It sets a fit's first damping.
constexpr Index kKeptTrees = 2;               // The best of a game are pruned,
constexpr double kWorthPruning = 0.1;         // if their log error is within this of the host's,
constexpr double kWorthJudging = 5.0;         // and judged if their score then is within this.

// Sketches
constexpr double kSketchChance = 0.2;               // Of a turn, while the fit is lawlike or barren
constexpr double kBarrenVariance = 0.9;             // A fit that leaves more has found nothing.
constexpr Bounds kSketchOperatorShare{0.35, 0.75};  // Of those beyond the basic ones
inline constexpr std::array kSketchTokens{5, 6, 7};  // Its limit is one of these.
constexpr Index kSketchPlayouts = 3'000;             // Each is far cheaper than one in a hole,
constexpr Index kSketchRows = 24;                    // since it sees so few rows.
constexpr Index kSketchInputs = 4;                   // Among its tokens
constexpr Index kLargestKeptTerm = 4;                // In nodes, for the library
constexpr Index kMostTerms = 128;         // In the library, all of which each playout tries
constexpr double kSketchNodePrice = 0.2;  // On the logarithm of the misfit

// The classic preset's bookkeeping, which has no say in its moves
constexpr Index kPlayoutsInStep = 500;
constexpr std::size_t kRememberedRewards = 65'536;  // Short expressions come up again and again.
constexpr Index kRowsWorthAClock = 1'000;  // On fewer, reading it would cost more than a playout.
constexpr double kLeastGain = 1e-4;        // Over the best of its size, for a tree to be judged
constexpr double kRoundingLevel = 1e-9;    // Of a leaf's loss: a lower one may be rounding alone,
constexpr double kRoundingSlack = 1.5;     // so it is judged even at so many times the best.

}  // namespace cfr::mcts
