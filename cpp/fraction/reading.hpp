#pragma once

#include <optional>

#include "expression/expression.hpp"
#include "fraction/fraction.hpp"

// A formula that is written as a continued fraction of linear terms can be read back as one.
namespace cfr {

std::optional<Fraction> to_fraction(const Expression& expression, Index inputs);

}  // namespace cfr
