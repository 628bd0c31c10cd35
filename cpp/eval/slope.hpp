#pragma once

#include "eval/interpreter.hpp"

namespace cfr {

/// A formula's derivative by one input on each row, by central differences. `rows` is left as it
/// was.
inline Array slope_by(const Expression& expression, Matrix& rows, Index input, double step) {
    const Array middle = rows.col(input);
    const auto at = [&](double shift) {
        rows.col(input) = middle + shift;
        return evaluate(expression, view_of(rows));
    };
    Array slope = at(step);
    slope = (slope - at(-step)) / (2.0 * step);
    rows.col(input) = middle;
    return slope;
}

}  // namespace cfr
