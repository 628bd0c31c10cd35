#pragma once

#include "core/types.hpp"
#include "expression/expression.hpp"

namespace cfr {

/// The formula's value on each row, rounded operation by operation exactly as it is printed.
Array evaluate(const Expression& expression, const InputView& inputs);

}  // namespace cfr
