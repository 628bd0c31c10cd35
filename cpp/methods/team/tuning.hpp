#pragma once

// These numbers steer the search for a team. All are arbitrary.

#include "methods/tuning.hpp"
#include "search/score.hpp"

namespace cfr {

constexpr Prices kTeamPrices{Criterion::Loss, 2.0};  // A node costs Akaike's 2.
constexpr int kGenerationsInStep = 4;                // For each member
constexpr double kSweepRatio = 0.97;  // Refits go on while each leaves less than this of the error,
constexpr int kMostSweeps = 100;      // but only so often.
constexpr double kExactShare = 1e-11;  // Of the first error: what is below it counts as exact.
constexpr Index kStepsAfterExact = 3;  // The first exact team may not be the shortest.
constexpr double kResponsePrecision = 1e-13;  // Of the largest member: some hundred roundings

// A user's error function is minimised on each row, within some reach of the member's value.
constexpr int kSections = 22;         // Of each such search
constexpr double kReachGrowth = 3.0;  // The reach starts at so many times the last response's.
constexpr double kEdge = 0.99;        // A minimum beyond this share of it has strayed to its edge.
constexpr Index kRowsPerStray = 20;   // If more than one in so many has,
constexpr double kWidening = 30.0;    // the reach grows by this factor,
constexpr int kWidenings = 10;        // but only so often.
constexpr double kLeastMove = 1e-4;   // Of the reach, so that neither it nor a difference vanishes

}  // namespace cfr
