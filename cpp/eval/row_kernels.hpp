#pragma once

// These loops apply one operator to many rows, for the interpreter.

#include "expression/operators.hpp"

namespace cfr {

inline constexpr Index kMostKernelRows = 1024;

/// A value for each of some rows, or one for them all.
struct RowValues {
    const double* rows = nullptr;
    double constant = 0.0;  ///< If there are no rows
};

/// Applies an operator to `kMostKernelRows` rows at most. The result is a constant if the operands
/// are, and is otherwise in `out`, which must not be an operand.
///
/// Arithmetic is exactly rounded, and a function is within about two units in the last place. Where
/// a row stands makes no difference to its value.
RowValues apply_to_rows(Op op, RowValues a, RowValues b, double* out, Index count);

/// Copies values that lie `step` apart.
void gather_rows(const double* first, Index step, double* out, Index count);

}  // namespace cfr
