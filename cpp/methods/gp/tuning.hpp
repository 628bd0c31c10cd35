#pragma once

// These numbers steer the default genetic programming. Those marked as tuned were tuned on 69 of
// SRBench's black-box sets, which benchmarks/README.md reports on. All others are arbitrary unless
// they are marked as derived.

#include "methods/tuning.hpp"

namespace cfr {

// Islands
constexpr Index kIslandSize = 8;              // Tuned
constexpr Index kIdleGenerations = 15;        // Tuned: after so many an island starts again.
constexpr double kMigrationChance = 0.7;      // Tuned: that a donor is some island's best
constexpr double kMutateAgainChance = 0.15;   // Tuned
constexpr int kMostMutations = 3;             // Of one child
constexpr double kLeastFirstVariance = 1e-6;  // So that a child's first fit is in single precision
constexpr Linear kPruningGain{30.0, 0.01};    // Tuned: the most that pruning may gain, by the rows
constexpr double kWithinReach = 8.0;  // Tuned: so far behind its rival an estimate may still win.
constexpr std::uint64_t kMostTries = 3;     // Of one shape, which may have several optima
constexpr Index kRememberedShapes = 4'096;  // By one island
constexpr Index kRememberedByAll = 1'024 * kRememberedShapes;  // It bounds the memory.

// Mutation. The weights are tuned, but for the last two.
template <class Mutator>
constexpr std::array<Weighted<decltype(&Mutator::plain)>, 10> kMutations{{
    {&Mutator::insert_part, 4.0},
    {&Mutator::wrap, 1.3},
    {&Mutator::modulate, 1.0},
    {&Mutator::hoist, 0.7},
    {&Mutator::change_function, 0.7},
    {&Mutator::change_input, 0.5},
    {&Mutator::cut, 1.3},
    {&Mutator::offset, 0.4},
    {&Mutator::pole, 0.1},
    {&Mutator::plain, 0.2},
}};
constexpr double kWholeTreeChance = 0.3;    // Tuned: that a rewrite is of the root
constexpr Bounds kTermShare{0.1, 1.3};      // Of a sum's terms that it takes, which is often all
constexpr double kOffsetChance = 0.7;       // That a single term's stand-in has an offset
constexpr Bounds kZeroDistance{0.3, 3.0};   // Of a modulating factor's zero, in widths of the box
constexpr double kDivideChance = 0.4;       // That the factor divides
constexpr double kCentreChance = 0.3;       // That it modulates a centred subtree
constexpr double kBareFactorChance = 0.2;   // That it is a bare input
constexpr double kHoistWrapChance = 0.4;    // That a hoisted subtree goes inside a function
constexpr double kNewFunctionChance = 0.8;  // That a function is exchanged, and not removed
constexpr double kUnscaledChance = 0.3;     // That a changed input isn't scaled to the old one
constexpr double kOffsetShare = 0.02;       // A new offset, over the subtree's mean size
constexpr Bounds kPoleGap{0.1, 2.0};  // From the worst row, in deviations over the count of rows
constexpr Index kRegrownDepth = 2;    // Of a plain mutation's subtree
constexpr int kVariableTries = 20;    // Random nodes that are looked at to find a variable,
constexpr int kSubtreeTries = 8;      // or a subtree that holds one

// Weighing insertions
constexpr double kWeighInputsChance = 0.6;  // Tuned: that bare inputs are weighed too
constexpr Index kInputsWeighed = 6;         // Tuned
constexpr Index kPartsWeighed = 10;         // Tuned
constexpr Index kSubtreesWeighed = 8;       // Tuned: of a donor
constexpr Index kPairedInputs = 5;          // In the search for a weak term,
constexpr int kWeakPartsWeighed = 20;       // and so many random parts
constexpr Index kPolesWeighed = 8;          // Next to the worst row
constexpr double kOutermostChance = 0.55;   // Tuned: that a part becomes a term of the whole
constexpr double kFirstStep = 0.7;  // Tuned: the share of the first-order step that a child takes
constexpr double kDampingPerVariance = 1e-3;   // Tuned: a precise fit can bear little damping,
constexpr Bounds kScorerDamping{1e-10, 1e-2};  // which stays within these bounds.
constexpr double kConstantPrice = 2.0;   // Derived: leaving rows out charges about this for each.
constexpr double kInsertionPrice = 3.0;  // For the weight and the nodes that join a part on
constexpr Bounds kSlopeNoise{0.4, 1.0};  // So that less steep inputs are weighed at times

// Parts. The chances of the kinds are cumulative, and the last kind takes the rest: an input for an
// atom, and a function of an atom for a part.
inline constexpr std::array kAtomKinds{0.15, 0.35, 0.6};  // A subtree, f(input), a shifted input
inline constexpr std::array kPartKinds{0.45, 0.8, 0.9};   // f(input) (tuned), two atoms, f(x, y)
constexpr double kUsedInputChance = 0.6;  // Tuned: that an input is one of the host's
constexpr Index kLargestAtom = 12;        // In nodes
constexpr double kQuotientChance = 0.25;  // That two atoms make a quotient
constexpr Bounds kPairWeight{-1.5, 1.5};  // Of the second of two inputs, in standard units

// A function's operand
constexpr double kGentleChance = 0.6;       // Tuned: that a compound operand bends it only gently
constexpr Bounds kLogSteepness{-1.2, 1.3};  // Per deviation of the operand
constexpr Bounds kLogGentleSteepness{-1.2, 0.0};  // Likewise
constexpr Bounds kMiddle{-1.5, 1.5};              // Where it bends, in deviations from the mean
constexpr double kBareOperandChance = 0.3;        // That it gets no offset
constexpr Bounds kLogEdgeGap{-4.0, 0.5};  // From the edge of the domain, in the operand's widths
constexpr Bounds kExponent{-2.0, 3.0};    // Of a fitted power
constexpr Bounds kArcWidth{0.5, 1.9};     // Derived: below 2, so that it stays within -1..1
constexpr Bounds kPhase{-3.2, 3.2};       // Derived: a whole turn
constexpr double kMostEFolds = 20.0;      // Of an exponential over the rows

}  // namespace cfr
