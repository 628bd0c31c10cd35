#pragma once

// Many functions in a formula are of slope·x + offset: a wave, a decay, a sigmoid.

#include <optional>

#include "expression/expression.hpp"

namespace cfr {

struct LinearOperand {
    Index function;  ///< The node that it is the operand of
    Index input;
    double slope;
    double offset;
};

/// Those of the functions of a shape, from the left.
std::vector<LinearOperand> linear_operands(const Expression& expression, Shape shape);

/// How often a wave turns while a slower one turns once, if that is a whole number from 2 to within
/// a fraction of a turn over the width of their input.
std::optional<double> harmonic_number(const LinearOperand& wave, const LinearOperand& slower,
                                      double width);

}  // namespace cfr
