#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "expression/single_math.hpp"

namespace cfr {

// The operator table: identifier, name, arity, the value v for operands a and b, and its
// derivatives by a and by b. A value must compile for numbers, where it comes from libm as NumPy's
// does, and for Eigen's arrays. Nothing is secretly protected: log(-1) is NaN.
// A derivative that is infinite at the edge of a domain counts as 0, lest one row stop a fit.
// clang-format off
#define CFR_OPERATORS(X)                                                                     \
    X(Add,    "add",    2, a + b,        1,                             1)                   \
    X(Sub,    "sub",    2, a - b,        1,                             -1)                  \
    X(Mul,    "mul",    2, (a * b),      b,                             a)                   \
    X(Div,    "div",    2, a / b,        1 / b,                         -v / b)              \
    X(Div0,   "div0",   2, over(a, b),   over(1, b),                    -over(v, b))         \
    X(Pow,    "pow",    2, pow(a, b),    over(b * v, a),                (v * log_or_0(a)))   \
    X(Neg,    "neg",    1, -a,           -1,                            0)                   \
    X(Square, "square", 1, (a * a),      2 * a,                         0)                   \
    X(Sqrt,   "sqrt",   1, sqrt(a),      over(1, 2 * v),                0)                   \
    X(Exp,    "exp",    1, exp(a),       v,                             0)                   \
    X(Log,    "log",    1, log(a),       1 / a,                         0)                   \
    X(Sin,    "sin",    1, sin(a),       cos(a),                        0)                   \
    X(Cos,    "cos",    1, cos(a),       -sin(a),                       0)                   \
    X(Tanh,   "tanh",   1, tanh(a),      1 - v * v,                     0)                   \
    X(Abs,    "abs",    1, abs(a),       a.sign(),                      0)                   \
    X(Asin,   "asin",   1, asin(a),      over(1, sqrt(1 - a * a)),      0)                   \
    X(Acos,   "acos",   1, acos(a),      over(-1, sqrt(1 - a * a)),     0)                   \
    X(Atan,   "atan",   1, atan(a),      1 / (1 + a * a),               0)                   \
    X(Floor,  "floor",  1, floor(a),     0,                             0)                   \
    X(Ceil,   "ceil",   1, ceil(a),      0,                             0)                   \
    X(Round,  "round",  1, round(a),     0,                             0)
// clang-format on

#define CFR_ENUMERATOR(id, ...) id,
enum class Op : std::uint8_t { Constant, Variable, CFR_OPERATORS(CFR_ENUMERATOR) };
#undef CFR_ENUMERATOR

struct Operator {
    Op op;
    std::string_view name;
    int arity;
};

#define CFR_ROW(id, name, arity, ...) {Op::id, name, arity},
// NOLINTNEXTLINE(*-avoid-c-arrays): the table sets its length
inline constexpr Operator kOperators[] = {
    {Op::Constant, "constant", 0}, {Op::Variable, "variable", 0}, CFR_OPERATORS(CFR_ROW)};
#undef CFR_ROW

constexpr const Operator& describe(Op op) { return kOperators[static_cast<int>(op)]; }
constexpr int arity(Op op) { return describe(op).arity; }

/// Throws std::invalid_argument if there is none of that name.
Op find_operator(std::string_view name);

namespace rules {

using std::abs, std::acos, std::asin, std::atan, std::ceil, std::cos, std::exp, std::floor;
using std::log, std::pow, std::round, std::sin, std::sqrt, std::tanh;

/// a/b, or 0 where b is 0.
inline double over(double a, double b) { return b == 0.0 ? 0.0 : a / b; }

template <class A, class B>
auto over(const A& a, const B& b) {
    return (b == 0).select(0, a / b).eval();
}

template <class T>
T log_or_0(const T& a) {
    return log(T((a > 0).select(a, 1)));
}

/// An operator's row of the table as functions. `T` is a number or a fixed-size array.
#define CFR_RULE(id, name, operands, value_, by_a, by_b)                                         \
    struct id {                                                                                  \
        static constexpr int kArity = operands;                                                  \
        template <class T>                                                                       \
        static T value(const T& a, [[maybe_unused]] const T& b) {                                \
            return value_;                                                                       \
        }                                                                                        \
        template <class T>                                                                       \
        static T pull_a(const T& pull, [[maybe_unused]] const T& a, [[maybe_unused]] const T& b, \
                        [[maybe_unused]] const T& v) {                                           \
            return pull * (by_a);                                                                \
        }                                                                                        \
        template <class T>                                                                       \
        static T pull_b(const T& pull, [[maybe_unused]] const T& a, [[maybe_unused]] const T& b, \
                        [[maybe_unused]] const T& v) {                                           \
            return pull * (by_b);                                                                \
        }                                                                                        \
    };
CFR_OPERATORS(CFR_RULE)
#undef CFR_RULE

}  // namespace rules

/// Calls `visitor` with the rule of an operator that has operands. Each rule is a type of its own,
/// so a loop in the visitor is compiled for that operator alone.
template <class Visitor>
void with_rule(Op op, const Visitor& visitor) {
    switch (op) {
#define CFR_CASE(id, ...) \
    case Op::id:          \
        return visitor(rules::id{});
        CFR_OPERATORS(CFR_CASE)
#undef CFR_CASE
        default:
            return;
    }
}

inline double value_of(Op op, double a, double b = 0.0) {
    double value = a;
    with_rule(op, [&](auto rule) { value = rule.value(a, b); });
    return value;
}

}  // namespace cfr
