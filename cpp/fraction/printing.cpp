#include "fraction/printing.hpp"

namespace cfr {
namespace {

/// An expression, or nothing for 0.
using Term = std::optional<Expression>;

Expression monomial(double coefficient, Index column, Index constant_column) {
    if (column == constant_column) {
        return Expression::constant(coefficient);
    }
    if (coefficient == 1.0) {
        return Expression::variable(column);
    }
    if (coefficient == -1.0) {
        return apply(Op::Neg, Expression::variable(column));
    }
    return apply(Op::Mul, Expression::constant(coefficient), Expression::variable(column));
}

Term linear(const Fraction& fraction, Index row, double sign) {
    Term sum;
    for (Index column = 0; column <= fraction.inputs(); ++column) {
        const double value = sign * fraction.coefficients(row, column);
        if (value != 0.0) {
            sum = sum ? apply(value < 0.0 ? Op::Sub : Op::Add, std::move(*sum),
                              monomial(std::abs(value), column, fraction.constant()))
                      : monomial(value, column, fraction.constant());
        }
    }
    if (!sum || fraction.form.rounding == Rounding::Off) {
        return sum;
    }
    const Rounding rounding = fraction.form.rounding;
    const Op outward = rounding == Rounding::Floor ? Op::Floor : Op::Ceil;
    return apply(rounding == Rounding::Round ? Op::Round : outward, std::move(*sum));
}

Term term(const Fraction& fraction, Index row, double sign = 1.0) {
    Term factor = linear(fraction, row, sign);
    const Term exponent = fraction.form.logarithmic() ? linear(fraction, row + 1, 1.0) : Term();
    if (!factor || !exponent) {
        return factor;
    }
    return apply(Op::Mul, std::move(*factor),
                 apply(Op::Pow, Expression::constant(fraction.form.base), *exponent));
}

/// Whether a numerator reads better after a minus sign. Floor and ceiling aren't odd functions.
bool starts_negative(const Fraction& fraction, Index row) {
    for (const double value : fraction.coefficients.row(row)) {
        if (value != 0.0) {
            return value < 0.0 && fraction.form.rounding == Rounding::Off;
        }
    }
    return false;
}

}  // namespace

Expression to_expression(const Fraction& fraction) {
    const Index depth = fraction.effective_depth();
    const Expression zero = Expression::constant(0.0);
    Expression tail = term(fraction, fraction.g(depth)).value_or(zero);
    for (Index level = depth - 1; level >= 0; --level) {
        Term head = term(fraction, fraction.g(level));
        const bool minus = head && starts_negative(fraction, fraction.h(level));
        tail = apply(Op::Div, term(fraction, fraction.h(level), minus ? -1.0 : 1.0).value_or(zero),
                     tail);
        if (head) {
            tail = apply(minus ? Op::Sub : Op::Add, std::move(*head), tail);
        }
    }
    return tail;
}

}  // namespace cfr
