#pragma once

// The operator table holds all that the core knows of each operator.

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "expression/double_math.hpp"
#include "expression/single_math.hpp"

namespace cfr {

/// Interval arithmetic relies on this, so a wrong shape gives a false certificate.
enum class Shape : std::uint8_t {
    Monotonic,    ///< It is monotonic in each operand, as the next five are too.
    Exponential,  ///< It overflows for an operand of some hundreds.
    Sigmoid,      ///< It levels off on both sides of 0.
    Steps,        ///< It has no gradient to fit by.
    Jump,         ///< It has none either, but jumps only at 0, and that break can be found.
    Kink,         ///< It is one of its two operands.
    Valley,       ///< It falls to 0 at 0, and then rises.
    Wave,         ///< It swings between -1 and 1 once in 2π, as the sine or the cosine does.
    Quotient,
    Power,
};

enum class Parity : std::uint8_t { None, Odd, Even };

/// The values of the first operand for which an operator is always defined.
enum class Operand : std::uint8_t { Any, Positive, NonNegative, WithinOne };

// An operator is one row of this table, in two lines. The first has its identifier, name and arity,
// its value v for operands a and b, and its derivatives by a and by b. The second has its `Traits`.
// A value must compile for numbers, where it comes from libm as NumPy's does, and for Eigen's
// arrays. Nothing is secretly protected: log(-1) is NaN.
// clang-format off
#define CFR_OPERATORS(X)                                                                           \
    X(Add,    "add",    2, a + b,       1,                             1,                          \
      Shape::Monotonic,   Parity::None, Operand::Any,         0.0, {},         true,  0.0, 0.025)  \
    X(Sub,    "sub",    2, a - b,       1,                             -1,                         \
      Shape::Monotonic,   Parity::None, Operand::Any,         0.0, {},         true,  0.0, 0.025)  \
    X(Mul,    "mul",    2, (a * b),     b,                             a,                          \
      Shape::Monotonic,   Parity::None, Operand::Any,         0.0, {},         true,  0.0, 0.025)  \
    X(Div,    "div",    2, a / b,       1 / b,                         -v / b,                     \
      Shape::Quotient,    Parity::None, Operand::Any,         0.0, {},         true,  0.5, 0.05)   \
    X(Div0,   "div0",   2, over(a, b),  over(1, b),                    -over(v, b),                \
      Shape::Quotient,    Parity::None, Operand::Any,         0.0, {},         true,  1.0, 0.15)   \
    X(Pow,    "pow",    2, pow(a, b),   power_slope(a, b, v),          (v * log_or_0(a)),          \
      Shape::Power,       Parity::None, Operand::NonNegative, 0.0, {},         false, 1.0, 0.15)   \
    X(Neg,    "neg",    1, -a,          -1,                            0,                          \
      Shape::Monotonic,   Parity::Odd,  Operand::Any,         1.0, Op::Neg,    true,  1.0, 0.025)  \
    X(Square, "square", 1, (a * a),     2 * a,                         0,                          \
      Shape::Valley,      Parity::Even, Operand::Any,         2.0, Op::Sqrt,   true,  0.5, 0.025)  \
    X(Sqrt,   "sqrt",   1, sqrt(a),     reciprocal(2 * v),             0,                          \
      Shape::Monotonic,   Parity::None, Operand::NonNegative, 0.5, Op::Square, true,  0.5, 0.3)    \
    X(Exp,    "exp",    1, exp(a),      v,                             0,                          \
      Shape::Exponential, Parity::None, Operand::Any,         0.0, Op::Log,    false, 1.0, 0.3)    \
    X(Log,    "log",    1, log(a),      1 / a,                         0,                          \
      Shape::Monotonic,   Parity::None, Operand::Positive,    0.0, Op::Exp,    false, 1.0, 0.3)    \
    X(Sin,    "sin",    1, sin(a),      cos(a),                        0,                          \
      Shape::Wave,        Parity::Odd,  Operand::Any,         0.0, Op::Asin,   false, 1.0, 0.3)    \
    X(Cos,    "cos",    1, cos(a),      -sin(a),                       0,                          \
      Shape::Wave,        Parity::Even, Operand::Any,         0.0, Op::Acos,   false, 1.0, 0.3)    \
    X(Tanh,   "tanh",   1, tanh(a),     1 - v * v,                     0,                          \
      Shape::Sigmoid,     Parity::Odd,  Operand::Any,         0.0, Op::Atanh,  false, 1.0, 0.3)    \
    X(Abs,    "abs",    1, abs(a),      sign(a),                       0,                          \
      Shape::Valley,      Parity::Even, Operand::Any,         1.0, {},         true,  1.0, 0.3)    \
    X(Asin,   "asin",   1, asin(a),     reciprocal(sqrt(1 - a * a)),   0,                          \
      Shape::Monotonic,   Parity::Odd,  Operand::WithinOne,   0.0, Op::Sin,    false, 1.0, 0.3)    \
    X(Acos,   "acos",   1, acos(a),     -reciprocal(sqrt(1 - a * a)),  0,                          \
      Shape::Monotonic,   Parity::None, Operand::WithinOne,   0.0, Op::Cos,    false, 1.0, 0.3)    \
    X(Atan,   "atan",   1, atan(a),     1 / (1 + a * a),               0,                          \
      Shape::Sigmoid,     Parity::Odd,  Operand::Any,         0.0, {},         false, 1.0, 0.3)    \
    X(Atanh,  "atanh",  1, atanh(a),    reciprocal(1 - a * a),         0,                          \
      Shape::Monotonic,   Parity::Odd,  Operand::WithinOne,   0.0, Op::Tanh,   false, 1.0, 1.0)    \
    X(Erf,    "erf",    1, erf(a),      erf_slope(a),                  0,                          \
      Shape::Sigmoid,     Parity::Odd,  Operand::Any,         0.0, {},         false, 1.0, 4.0)    \
    X(Min,    "min",    2, least(a, b), step(T(b - a)),                1 - step(T(b - a)),         \
      Shape::Kink,        Parity::None, Operand::Any,         0.0, {},         true,  1.0, 0.05)   \
    X(Max,    "max",    2, most(a, b),  step(T(a - b)),                1 - step(T(a - b)),         \
      Shape::Kink,        Parity::None, Operand::Any,         0.0, {},         true,  1.0, 0.05)   \
    X(Step,   "step",   1, step(a),     0,                             0,                          \
      Shape::Jump,        Parity::None, Operand::Any,         0.0, {},         true,  1.0, 0.05)   \
    X(Floor,  "floor",  1, floor(a),    0,                             0,                          \
      Shape::Steps,       Parity::None, Operand::Any,         0.0, {},         true,  1.0, 0.3)    \
    X(Ceil,   "ceil",   1, ceil(a),     0,                             0,                          \
      Shape::Steps,       Parity::None, Operand::Any,         0.0, {},         true,  1.0, 0.3)    \
    X(Round,  "round",  1, round(a),    0,                             0,                          \
      Shape::Steps,       Parity::Odd,  Operand::Any,         0.0, {},         true,  1.0, 0.3)
// clang-format on

#define CFR_ENUMERATOR(id, ...) id,
enum class Op : std::uint8_t { Constant, Variable, CFR_OPERATORS(CFR_ENUMERATOR) };
#undef CFR_ENUMERATOR

struct Traits {
    Shape shape;
    Parity parity;
    Operand operand;
    double degree;  ///< f(c·a) = c^degree·f(a) for all c > 0, or 0 if there is no such degree
    std::optional<Op> inverse;
    bool is_exact;  ///< Its result is correctly rounded.
    double price;   ///< The share of `Prices::function` that a score charges for it
    double work;    ///< For each row and operand, in single precision
};

/// A row goes through this function, so that it can't leave out a trait.
constexpr Traits all_traits(Shape shape, Parity parity, Operand operand, double degree,
                            std::optional<Op> inverse, bool is_exact, double price, double work) {
    return {shape, parity, operand, degree, inverse, is_exact, price, work};
}

struct Operator : Traits {
    Op op;
    std::string_view name;
    int arity;

    [[nodiscard]] constexpr bool breaks() const {
        return shape == Shape::Jump || shape == Shape::Kink;
    }
};

inline constexpr Traits kLeaf =
    all_traits(Shape::Monotonic, Parity::None, Operand::Any, 0.0, {}, true, 0.0, 0.0);

#define CFR_ROW(id, name, arity, value, by_a, by_b, ...) \
    {all_traits(__VA_ARGS__), Op::id, name, arity},
// NOLINTNEXTLINE(*-avoid-c-arrays): the table sets its length
inline constexpr Operator kOperators[] = {{kLeaf, Op::Constant, "constant", 0},
                                          {kLeaf, Op::Variable, "variable", 0},
                                          CFR_OPERATORS(CFR_ROW)};
#undef CFR_ROW

constexpr const Operator& describe(Op op) { return kOperators[static_cast<int>(op)]; }
constexpr int arity(Op op) { return describe(op).arity; }

/// Throws std::invalid_argument if there is none of that name.
Op find_operator(std::string_view name);

namespace rules {

using std::abs, std::acos, std::asin, std::atan, std::atanh, std::ceil, std::cos, std::erf;
using std::exp, std::floor, std::log, std::pow, std::round, std::sin, std::sqrt, std::tanh;

inline constexpr double kErfSlope = 1.1283791670955126;  // 2/√π

/// a/b, or 0 where b is 0.
inline double over(double a, double b) { return b == 0.0 ? 0.0 : a / b; }

template <class A, class B>
auto over(const A& a, const Eigen::ArrayBase<B>& b) {
    return (b.derived() == 0).select(0, a / b.derived()).eval();
}

// These three hand on a NaN, as NumPy's minimum, maximum and heaviside do.
inline double least(double a, double b) { return a < b || std::isnan(a) ? a : b; }
inline double most(double a, double b) { return a > b || std::isnan(a) ? a : b; }
inline double step(double a) { return std::isnan(a) ? a : a >= 0.0 ? 1.0 : 0.0; }

template <class T>
T least(const Eigen::ArrayBase<T>& a, const T& b) {
    return a.template min<Eigen::PropagateNaN>(b);
}

template <class T>
T most(const Eigen::ArrayBase<T>& a, const T& b) {
    return a.template max<Eigen::PropagateNaN>(b);
}

template <class T>
T step(const Eigen::ArrayBase<T>& a) {
    return a.isNaN().select(a, (a >= 0).template cast<typename T::Scalar>());
}

template <class Scalar, int kRows>
Eigen::Array<Scalar, kRows, 1> erf(const Eigen::Array<Scalar, kRows, 1>& a) {
    return a.unaryExpr([](Scalar value) { return std::erf(value); });
}

template <class T>
T erf_slope(const T& a) {
    return static_cast<typename T::Scalar>(kErfSlope) * exp(T(-a * a));
}

// In a fit, a derivative that is infinite at the edge of a domain counts as 0, lest one row stop
// it. derivative.cpp has the true versions of these.
template <class T>
auto reciprocal(const Eigen::ArrayBase<T>& a) {
    return over(1, a);
}

template <class T>
T power_slope(const T& a, const T& b, const T& v) {
    return over(b * v, a);
}

template <class T>
T log_or_0(const T& a) {
    return log(T((a > 0).select(a, 1)));
}

/// An operator's row of the table as functions. `T` is a number, a fixed-size array or a formula.
#define CFR_RULE(id, name, operands, value_, by_a, by_b, ...)                                      \
    struct id {                                                                                    \
        static constexpr int kArity = operands;                                                    \
        template <class T>                                                                         \
        static T value(const T& a, [[maybe_unused]] const T& b) {                                  \
            return value_;                                                                         \
        }                                                                                          \
        template <bool kByFirst, class T>                                                          \
        static T chain(const T& adjoint, [[maybe_unused]] const T& a, [[maybe_unused]] const T& b, \
                       [[maybe_unused]] const T& v) {                                              \
            return kByFirst ? T(adjoint * (by_a)) : T(adjoint * (by_b));                           \
        }                                                                                          \
    };
CFR_OPERATORS(CFR_RULE)  // NOLINT(bugprone-branch-clone): the derivatives of a sum are alike.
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
