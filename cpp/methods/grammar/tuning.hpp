#pragma once

// These numbers steer the grammar search. All are arbitrary unless they are marked as derived. A
// rank is the logarithm of the error, so a difference of 0.01 is 1% of that.

#include "methods/tuning.hpp"

namespace cfr::grammar {

struct Tries {
    int starts;  ///< At most, since they end when the best optimum recurs
    int draws;   ///< A start is the best of so many, each with only its linear coefficients fitted.
    int iterations;
};

// Ever fewer sentences get ever longer fits.
constexpr Tries kFirstLook{1, 4, 3};  // On the screening rows, for a child with its parent's values
constexpr Tries kOnlyLook{2, 4, 4};   // The same in the exhaustive search, where there is no parent
constexpr Tries kWithRestarts{4, 4, 8};     // On the screening rows, for the best of those
constexpr Tries kOnSample{1, 1, 6};         // The same ones, on all of the sample
constexpr Tries kBeforeOffering{1, 1, 15};  // For the best of those
constexpr Tries kForListing{1, 4, 15};      // For every sentence, if a list is kept
constexpr Index kOfferedAtOnce = 3;         // To the front
constexpr double kRankPrice = 4.0;          // For each parameter, in χ²: twice Akaike's
constexpr double kLeastRanked = 1e-14;      // Derived: single precision can't rank closer fits.

// Starts. The chances of their units are cumulative, and the monomial's spread takes the rest.
constexpr Bounds kStart{-3.0, 3.0};                  // In those units
inline constexpr std::array kStartUnits{0.25, 0.7};  // A random unit, or the monomial's size
constexpr Bounds kLogWideStart{-2.0, 3.0};  // One over the random unit, in the monomial's sizes
constexpr double kFarFromZero = 20.0;  // Deviations, beyond which an input is taken from its centre
constexpr double kNearZeroChance = 0.75;  // That p·x + 1 then has its zero near the data,
constexpr double kZeroReach = 1.5;        // within so many deviations for each unit of the start
constexpr double kFaintShare = 0.02;      // The first draw is so small that the parent's fit stays.
constexpr Bounds kRedrawnShare{0.0, 1.5};    // Of the parameters at a restart, which is often all
constexpr Bounds kFirstVariance{1e-7, 1.0};  // It sets a fit's first damping.
constexpr int kLeastStarts = 3;              // Before a recurring optimum may end them

// The beam
constexpr Index kFirstWidth = 2;         // It doubles from pass to pass,
constexpr Index kWidest = 1'000'000;     // up to this.
constexpr Index kSpareCandidates = 3;    // So many more than the width get a closer look,
constexpr double kRestartGain = 1.5;     // which is unlikely to lower a rank by more than this.
constexpr double kOfferedWithin = 0.02;  // Of the best rank at a length
constexpr double kLeastRankGain = 0.01;  // To displace a sentence from the beam
constexpr Index kParentsAtOnce = 64;     // Their children are made before the memory is checked.
constexpr Index kMostInputs = 12;        // That a sentence may grow by
constexpr Bounds kGainNoise{0.3, 1.0};   // So that those aren't always the same
constexpr Index kHintedMonomials = 6;    // That are tried as whole new terms
constexpr double kBeamWorkAfterExact = 1e8;  // About a tenth of a second

// The exhaustive search. A batch is a step, and a chunk is one thread's task.
constexpr Index kLinearBatch = 65'536;  // Of sentences that are ranked from the table of products
constexpr Index kLinearChunk = 1'024;
constexpr Index kFittedBatch = 256;  // Of sentences that need a fit
constexpr Index kFittedChunk = 4;
constexpr Index kExaminedPerBatch = 6;    // They get a closer look,
constexpr double kWithinReach = 0.3;      // if they are so near the best rank at their length.
constexpr int kMostTabulatedTerms = 24;   // In one sentence, so that its factor fits on the stack
constexpr double kMostTabulated = 4'000;  // Monomials in the table
constexpr double kMostProducts = 3e9;     // To fill it: about a tenth of a second's worth
constexpr Index kLongestGrowth = 8;       // Derived: the length of the longest factor of one input
constexpr Index kParentsPerTask = 64;     // When terms are listed
constexpr Index kTasksAtOnce = 64;        // Their children wait in memory together.

// Shares of the memory, and estimates of bytes, which grow with the length
constexpr double kPackedShare = 0.1;  // For sentences, and again for the list. Snapshots copy each.
constexpr double kUnpackedShare = 0.2;  // For the candidates that are examined
constexpr double kTableShare = 0.1;     // For the monomials and their products
constexpr Linear kUnpackedBytes{500.0, 100.0};
constexpr Linear kTermBytes{30.0, 6.0};
constexpr double kVisitBytes = 100.0;  // Beside its nodes

}  // namespace cfr::grammar
