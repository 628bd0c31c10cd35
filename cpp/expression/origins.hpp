#pragma once

// An input such as a year lies far from 0. People count it from an origin near the data, so that
// the constants are of a size that means something.

#include <optional>

#include "core/box.hpp"
#include "expression/linear_operand.hpp"

namespace cfr {

/// Whether an input of this range is far out for a function of so many times it.
bool is_far(double slope, double low, double high);

/// The input less a constant.
Expression from_place(Index input, Expression place);

/// The value of its input near this one at which a wave's angle is a whole number of turns.
double start_of_turn(const LinearOperand& wave, double near);

/// The same function, with 1e-288·exp(0.33·x) as 2.5·exp(0.33·(x - 1950)), and a sigmoid or a wave
/// of 0.1·x - 198 as one of 0.1·(x - 1980). Nothing if no input is so far out.
std::optional<Expression> about_origins(Expression expression, const Box& box);

}  // namespace cfr
