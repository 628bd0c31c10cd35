#pragma once

// A step has no slope that a descent could follow. But each row changes sides at one value of the
// break, so one pass over those values in order gives the sum of squares for every place.

#include <optional>

#include "expression/expression.hpp"

namespace cfr {

struct Break {
    double value;  ///< A round number in the best gap between two rows
    double error;  ///< The standard deviation of the value, by the likelihood of all gaps
};

/// For each node, whether it is in the operand of a step.
std::vector<bool> within_steps(const Expression& expression);

/// For the parameter at these places, with all others as they are. `scale` multiplies each row's
/// error. Nothing if the parameter moves no step among the rows.
std::optional<Break> best_break(const Expression& expression, const std::vector<Index>& places,
                                const InputView& inputs, const Array& target, const Array& scale);

}  // namespace cfr
