#pragma once

#include <vector>

#include "fit/nelder_mead.hpp"
#include "fraction/task.hpp"

// Fitting the coefficients of a fraction whose structure is given.
namespace cfr {

struct Thoroughness {
    int iterations;
    double tolerance;
    double softness = 0.3;
};

/// Levenberg-Marquardt on the given slots. Sets the solution's estimate.
void tune(Solution& solution, std::vector<Slot> slots, const Thoroughness& thoroughness,
          const Workshop& shop);

/// Normalises the fraction first, and then tunes all that is free.
void tune(Solution& solution, const Thoroughness& thoroughness, const Workshop& shop);

/// Nelder-Mead on the objective's loss itself.
void tune_by_simplex(Solution& solution, SimplexOptions options, const Workshop& shop);

/// Nelder-Mead on just a factor and an offset of the fraction's value, where its form has them.
void calibrate(Solution& solution, const Workshop& shop);

}  // namespace cfr
