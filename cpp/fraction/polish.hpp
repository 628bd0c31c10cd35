#pragma once

#include <vector>

#include "fraction/task.hpp"

// What the default preset does once the generations are over.
namespace cfr {

/// Ever smaller versions of a solution, each refitted, to fill the front below it.
std::vector<Solution> simplifications(Solution solution, const Workshop& shop);

/// The solution fitted to the last digit, on more rows if the search had only a sample, and on the
/// objective itself if that is no sum of squares. It keeps its score.
Solution polished(const Solution& solution, const Workshop& shop);

/// Clears those constants of an exact fit's raw form that are only the rounding error of centring.
void drop_vanishing_constants(Fraction& raw, const Solution& solution, const Workshop& shop);

/// What all this costs for a formula of the given size.
double polishing_work(Index size, const Task& task);

}  // namespace cfr
