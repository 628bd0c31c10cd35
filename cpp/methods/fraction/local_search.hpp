#pragma once

#include "methods/fraction/task.hpp"

namespace cfr {

/// Fits a solution and scores it. Under the default preset the structure changes too, and a
/// solution that can't beat the `rival` score, or can't be cleared of poles, is left with none.
void local_search(Solution& solution, double rival, const FractionContext& context);

/// Scores a solution as it stands. Under the default preset it is left with no score unless it
/// beats `rival` and is either certified or entitled to its pole.
void judge(Solution& solution, double rival, const FractionContext& context);

}  // namespace cfr
