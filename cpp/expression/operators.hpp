#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace cfr {

// The operator table: identifier, name, arity, and the value for operands a and b.
// Values come from libm, as NumPy's do. Nothing is protected: log(-1) is NaN.
#define CFR_OPERATORS(X)                \
    X(Add, "add", 2, a + b)             \
    X(Sub, "sub", 2, a - b)             \
    X(Mul, "mul", 2, (a * b))           \
    X(Div, "div", 2, a / b)             \
    X(Pow, "pow", 2, std::pow(a, b))    \
    X(Neg, "neg", 1, -a)                \
    X(Square, "square", 1, (a * a))     \
    X(Sqrt, "sqrt", 1, std::sqrt(a))    \
    X(Exp, "exp", 1, std::exp(a))       \
    X(Log, "log", 1, std::log(a))       \
    X(Sin, "sin", 1, std::sin(a))       \
    X(Cos, "cos", 1, std::cos(a))       \
    X(Tanh, "tanh", 1, std::tanh(a))    \
    X(Abs, "abs", 1, std::abs(a))       \
    X(Asin, "asin", 1, std::asin(a))    \
    X(Acos, "acos", 1, std::acos(a))    \
    X(Atan, "atan", 1, std::atan(a))    \
    X(Floor, "floor", 1, std::floor(a)) \
    X(Ceil, "ceil", 1, std::ceil(a))    \
    X(Round, "round", 1, std::round(a))

#define CFR_ENUMERATOR(id, name, arity, value) id,
enum class Op : std::uint8_t { Constant, Variable, CFR_OPERATORS(CFR_ENUMERATOR) };
#undef CFR_ENUMERATOR

struct Operator {
    Op op;
    std::string_view name;
    int arity;
};

#define CFR_ROW(id, name, arity, value) {Op::id, name, arity},
// NOLINTNEXTLINE(*-avoid-c-arrays): the table sets its length
inline constexpr Operator kOperators[] = {
    {Op::Constant, "constant", 0}, {Op::Variable, "variable", 0}, CFR_OPERATORS(CFR_ROW)};
#undef CFR_ROW

constexpr const Operator& describe(Op op) { return kOperators[static_cast<int>(op)]; }
constexpr int arity(Op op) { return describe(op).arity; }

/// Calls `visitor` with the function (a, b) -> value of an operator that has operands.
/// Each function has its own type, so a loop in the visitor is compiled for that operator alone.
template <class Visitor>
void with_function(Op op, const Visitor& visitor) {
    switch (op) {
#define CFR_CASE(id, name, arity, value) \
    case Op::id:                         \
        return visitor([](double a, [[maybe_unused]] double b) { return value; });
        CFR_OPERATORS(CFR_CASE)
#undef CFR_CASE
        default:
            return;
    }
}

}  // namespace cfr
