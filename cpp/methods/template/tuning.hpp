#pragma once

// These numbers steer the search that fills a template. All are arbitrary.

#include "methods/tuning.hpp"

namespace cfr {

// The first filling, which has a constant in each hole
constexpr int kFirstTries = 40;           // The first is all ones, and the others are random,
constexpr double kLogSpreadPerTry = 0.4;  // with sizes ever further from 1.
constexpr double kScanStep = 0.1;         // In decades. The second try scans each constant's size,
constexpr int kScanSteps = 500;           // so many steps either way,
constexpr double kScanRatio = 0.999;      // for one that leaves less than this share of the error.

// A hole's turn
constexpr double kWorkInTurn = 2e7;  // About 20 ms
constexpr Index kTriedInTurn = 4;    // Formulas from its front: the choice, and smaller ones
constexpr std::array kStepShares{1.0, 0.5, 0.15, 0.05, 0.015};  // Of the way, until one is safe
constexpr double kResponsePrecision = 1e-13;  // Of the hole's size: a few hundred roundings

}  // namespace cfr
