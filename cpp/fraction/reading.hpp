#pragma once

// A formula that is written as a continued fraction of linear terms can be read back as one.

#include <optional>

#include "expression/expression.hpp"
#include "fraction/fraction.hpp"

namespace cfr {

std::optional<Fraction> to_fraction(const Expression& expression, Index inputs);

}  // namespace cfr
