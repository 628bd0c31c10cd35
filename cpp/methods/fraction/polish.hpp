#pragma once

#include <vector>

#include "methods/fraction/task.hpp"

// What the default preset does once the generations are over.
namespace cfr {

/// Ever smaller versions of a solution, each refitted, to fill the front below it.
std::vector<Solution> simplifications(Solution solution, const FractionContext& context);

/// The solution fitted to the last digit, on more rows if the search had only a sample, and on the
/// objective itself if that is no sum of squares. It keeps its score.
Solution polished(const Solution& solution, const FractionContext& context);

/// Makes an exact fit's raw coefficients the simple numbers that they are but for rounding. Many a
/// constant is only the rounding error of centring, and becomes 0.
void round_exact_coefficients(Fraction& raw, const Solution& solution,
                              const FractionContext& context);

/// What all this costs for a formula of the given size.
double polishing_work(Index size, const Task& task);

}  // namespace cfr
