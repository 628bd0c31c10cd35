#pragma once

// A fraction is printed, saved and exported as an expression.

#include "expression/expression.hpp"
#include "fraction/fraction.hpp"

namespace cfr {

/// The tree of a fraction in raw units, as it is printed: no zero terms, no factors of 1, and minus
/// signs for negative terms.
Expression to_expression(const Fraction& fraction);

}  // namespace cfr
