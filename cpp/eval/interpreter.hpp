#pragma once

// The interpreter gives every figure that a user sees.

#include "expression/expression.hpp"

namespace cfr {

/// The formula's value on each row, operation by operation as it is printed: nothing is reordered
/// or fused. It uses the caller's thread alone.
Array evaluate(const Expression& expression, const InputView& inputs);

/// The same, into the caller's memory. A long table is shared among up to so many threads.
void evaluate(const Expression& expression, const InputView& inputs, double* values,
              int threads = 1);

}  // namespace cfr
