#pragma once

// The tests of formulas share these random trees, and their values by libm alone.

#include <sstream>

#include "kit.hpp"

template <>
struct doctest::StringMaker<cfr::Expression> {
    static String convert(const cfr::Expression& tree) {
        std::ostringstream postfix;
        postfix.precision(17);
        for (const cfr::Node& node : tree.nodes) {
            if (node.op == cfr::Op::Constant) {
                postfix << node.value << ' ';
            } else if (node.op == cfr::Op::Variable) {
                postfix << 'x' << node.input << ' ';
            } else {
                postfix << describe(node.op).name << ' ';
            }
        }
        return postfix.str().c_str();
    }
};

namespace cfr::test {

inline constexpr Index kInputs = 3;

inline Expression x(Index input) { return Expression::variable(input); }
inline Expression number(double value) { return Expression::constant(value); }
inline Expression operator-(const Expression& a, const Expression& b) {
    return apply(Op::Sub, a, b);
}
inline Expression operator/(const Expression& a, const Expression& b) {
    return apply(Op::Div, a, b);
}

/// The operator on the first inputs.
inline Expression on_inputs(Op op) {
    return arity(op) == 1 ? apply(op, x(0)) : apply(op, x(0), x(1));
}

template <class Check>
void for_operators(const Check& check) {
    for (const Operator& row : kOperators) {
        if (row.arity > 0) {
            INFO(std::string(row.name));
            check(row);
        }
    }
}

/// `special` is the share of the constants that are small round numbers.
inline Expression random_tree(Random& random, Index size, double special) {
    if (size <= 1) {
        constexpr std::array kSpecial{0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 3.0};
        if (random.chance(0.6)) {
            return x(random.below(kInputs));
        }
        return number(random.chance(special) ? random.pick(kSpecial) : 2.0 * normal(random));
    }
    // Arithmetic comes up more often, since most rules of the compiler are about it.
    constexpr std::array kArithmetic{Op::Add, Op::Sub, Op::Mul, Op::Div};
    const Op op = random.chance(0.35) ? random.pick(kArithmetic)
                                      : kOperators[2 + random.below(std::size(kOperators) - 2)].op;
    const Index first = arity(op) == 1 ? size - 1 : 1 + random.below(std::max<Index>(size - 2, 1));
    const Expression operand = random_tree(random, first, special);
    return arity(op) == 1 ? apply(op, operand)
                          : apply(op, operand, random_tree(random, size - 1 - first, special));
}

/// Runs `check(tree, random)`. Small trees come first, so that the first failure is easy to read.
template <class Check>
void for_trees(Index count, double special, const Check& check, std::uint64_t seed = 0) {
    for (Index i = 0; i < count; ++i) {
        Random random(seed, i);
        const Expression tree = random_tree(random, 1 + 24 * i / count, special);
        CAPTURE(tree);
        check(tree, random);
    }
}

/// Some of the values are whole, and so meet the edges of domains.
inline Matrix random_rows(Random& random, Index rows) {
    Matrix inputs = random_matrix(random, rows, kInputs, -3.0, 3.0);
    std::for_each_n(inputs.data(), inputs.size(),
                    [&](double& value) { value = random.chance(0.1) ? std::round(value) : value; });
    return inputs;
}

/// The switch has no default, so that the compiler asks what a new operator means.
template <class Real>
Real plain_value(Op op, Real a, Real b) {
    // clang-format off
    switch (op) {
        case Op::Constant: case Op::Variable: break;
        case Op::Add: return a + b;
        case Op::Sub: return a - b;
        case Op::Mul: return a * b;
        case Op::Div: return a / b;
        case Op::Div0: return b == 0 ? 0 : a / b;
        case Op::Pow: return std::pow(a, b);
        case Op::Neg: return -a;
        case Op::Square: return a * a;
        case Op::Sqrt: return std::sqrt(a);
        case Op::Exp: return std::exp(a);
        case Op::Log: return std::log(a);
        case Op::Sin: return std::sin(a);
        case Op::Cos: return std::cos(a);
        case Op::Tanh: return std::tanh(a);
        case Op::Abs: return std::abs(a);
        case Op::Asin: return std::asin(a);
        case Op::Acos: return std::acos(a);
        case Op::Atan: return std::atan(a);
        case Op::Atanh: return std::atanh(a);
        case Op::Erf: return std::erf(a);
        case Op::Min: return std::isunordered(a, b) ? a + b : std::fmin(a, b);
        case Op::Max: return std::isunordered(a, b) ? a + b : std::fmax(a, b);
        case Op::Step: return std::isnan(a) ? a : Real(a < 0 ? 0 : 1);
        case Op::Floor: return std::floor(a);
        case Op::Ceil: return std::ceil(a);
        case Op::Round: return std::round(a);
    }
    // clang-format on
    return a;
}

/// The value on one row, with `visit(position, value)` in the place of each node's.
template <class Visit>
double plain_value(const Expression& tree, const Matrix& inputs, Index row, const Visit& visit) {
    static std::array<double, 256> stack;
    double* top = stack.data();
    Index position = 0;
    for (const Node& node : tree.nodes) {
        const int operands = arity(node.op);
        top -= operands;
        const double leaf = node.op == Op::Variable ? inputs(row, node.input) : node.value;
        *top =
            visit(position++, operands == 0 ? leaf : plain_value(node.op, *top, top[operands - 1]));
        ++top;
    }
    return stack[0];
}

inline Array plain_values(const Expression& tree, const Matrix& inputs) {
    Array values(inputs.rows());
    for (Index row = 0; row < inputs.rows(); ++row) {
        values[row] = plain_value(tree, inputs, row, [](Index, double value) { return value; });
    }
    return values;
}

/// Expected values, and how far each may be missed. That is NaN where there is no telling.
struct Reference {
    Array values;
    Array slack;

    /// Returns the share of the rows that could be judged.
    double check(const Array& found) const {  // NOLINT(modernize-use-nodiscard)
        REQUIRE(found.size() == values.size());
        for (Index row = 0; row < found.size(); ++row) {
            if (!std::isnan(slack[row]) && !(std::abs(found[row] - values[row]) <= slack[row])) {
                FAIL("row ", row, " has ", found[row], ", not ", values[row], " ± ", slack[row]);
            }
        }
        return 1.0 - real(slack.isNaN().count()) / real(slack.size());
    }
};

/// Finds by trial how far rounding may move each value, with a random error of several last places
/// at each node.
template <class Scalar = double>
Reference reference(const Expression& tree, const Matrix& inputs) {
    using Limits = std::numeric_limits<Scalar>;
    const double least = std::sqrt(Limits::min());
    const double most = std::sqrt(Limits::max());
    const auto is_in_range = [&](double value) {
        return value == 0.0 || (least < std::abs(value) && std::abs(value) < most);
    };
    const auto rounded_size = [](Op op, double value) {
        const bool keeps_whole = arity(op) == 0 || op == Op::Add || op == Op::Sub ||
                                 op == Op::Mul || op == Op::Neg || op == Op::Floor ||
                                 op == Op::Ceil || op == Op::Round || describe(op).breaks();
        const bool is_exact = keeps_whole && value == std::round(value) && std::abs(value) < 100.0;
        // A vectorised wave is accurate in absolute terms only.
        return op == Op::Sin || op == Op::Cos ? 1.0 : (is_exact ? 0.0 : value);
    };

    Random random(0, 0);
    Reference expected{Array(inputs.rows()), Array(inputs.rows())};
    std::vector<double> exact(tree.size());
    for (Index row = 0; row < inputs.rows(); ++row) {
        bool is_steady = true;
        const double value = plain_value(tree, inputs, row, [&](Index node, double own) {
            is_steady = is_steady && is_in_range(own);
            return exact[node] = own;
        });
        const auto disturb = [&](Index node, double own) {
            own += 8.0 * Limits::epsilon() * rounded_size(tree.nodes[node].op, own) *
                   random.uniform(-1.0, 1.0);
            is_steady = is_steady && is_in_range(own) &&
                        std::abs(own - exact[node]) <= 0.01 * std::abs(exact[node]);
            return own;
        };
        double spread = 0.0;
        for (int trial = 0; trial < 16 && is_steady; ++trial) {
            spread = std::max(spread, std::abs(plain_value(tree, inputs, row, disturb) - value));
        }
        expected.values[row] = value;
        expected.slack[row] =
            is_steady ? 8.0 * (spread + Limits::epsilon() * std::abs(value)) : kNaN;
    }
    return expected;
}

/// The slope of `moved(step)` by finite differences. It has a slack only where both sides and two
/// steps agree.
template <class Moved>
Reference differences(const Reference& at, const Moved& moved) {
    const std::array steps{1e-6, -1e-6, 1e-7, -1e-7};
    std::array<Array, 4> slopes;
    std::transform(steps.begin(), steps.end(), slopes.begin(),
                   [&](double step) -> Array { return (moved(step) - at.values) / step; });
    Reference expected = at;
    for (Index row = 0; row < at.values.size(); ++row) {
        const double slope = 0.5 * (slopes[0][row] + slopes[1][row]);
        const double allowed = 1e-4 * (std::abs(slope) + 1e-3) + 1e6 * at.slack[row];
        const auto agrees = [&](const Array& each) {
            return std::abs(each[row] - slope) < 0.5 * allowed;
        };
        expected.values[row] = slope;
        expected.slack[row] = std::all_of(slopes.begin(), slopes.end(), agrees) ? allowed : kNaN;
    }
    return expected;
}

inline bool has_steps(const Expression& tree) {
    return tree.count(Op::Floor) + tree.count(Op::Ceil) + tree.count(Op::Round) +
               tree.count(Op::Step) >
           0;
}

inline double mean_of(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / real(length(values));
}

}  // namespace cfr::test
