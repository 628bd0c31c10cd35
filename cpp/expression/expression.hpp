#pragma once

// An expression is a formula as a list of nodes, which these functions cut and join.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/archive.hpp"
#include "expression/operators.hpp"

namespace cfr {

struct Node {
    Op op = Op::Constant;
    std::int32_t input = 0;  ///< Of a variable
    double value = 0.0;      ///< Of a constant
    bool fixed = false;      ///< A constant that is part of the structure, and is not fitted

    [[nodiscard]] bool is_parameter() const { return op == Op::Constant && !fixed; }

    [[nodiscard]] bool is_wave() const { return describe(op).shape == Shape::Wave; }

    void persist(Archive& archive) {
        archive.within(op, Op::Constant, std::rbegin(kOperators)->op);
        if (op == Op::Constant) {
            archive(value, fixed);
        } else if (op == Op::Variable) {
            archive(input);
            archive.require(0 <= input && input < archive.inputs);
        }
    }
};

/// A formula as a postfix array: the one model type that every search returns.
struct Expression {
    std::vector<Node> nodes;

    static Expression constant(double value) { return {{{Op::Constant, 0, value}}}; }
    static Expression fixed(double value) { return {{{Op::Constant, 0, value, true}}}; }
    static Expression variable(Index input) {
        return {{{Op::Variable, static_cast<std::int32_t>(input), 0.0}}};
    }

    [[nodiscard]] Index size() const { return static_cast<Index>(nodes.size()); }

    /// The edges on the longest way from the root to a leaf.
    [[nodiscard]] Index depth() const;
    [[nodiscard]] Index count(Op op) const;

    [[nodiscard]] bool has_waves() const {
        return std::any_of(nodes.begin(), nodes.end(),
                           [](const Node& node) { return node.is_wave(); });
    }

    /// Whether the node is all of a power's exponent.
    [[nodiscard]] bool is_exponent(Index leaf) const {
        return leaf + 1 < size() && nodes[leaf + 1].op == Op::Pow;
    }

    /// A subtree is named by the position of its root, which is its last node.
    [[nodiscard]] Index start_of(Index root) const;
    [[nodiscard]] Expression subtree(Index root) const;
    [[nodiscard]] Expression replaced(Index root, const Expression& other) const;

    /// Of any node but the root.
    [[nodiscard]] Index parent_of(Index node) const;

    /// The root of the product that a node is a factor of, and that vanishes with it.
    [[nodiscard]] Index product_around(Index node) const;

    /// The number of columns that a table needs for this formula.
    [[nodiscard]] Index input_count() const;

    /// The same, but throws std::invalid_argument if that is more than a table has.
    Index require_columns(Index columns) const;  // NOLINT(modernize-use-nodiscard)

    /// The columns that it reads, in order.
    [[nodiscard]] std::vector<Index> used_inputs() const;

    /// Whether the nodes make exactly one tree.
    [[nodiscard]] bool is_well_formed() const;

    void persist(Archive& archive) {
        if (archive.loading()) {
            nodes.clear();  // A node loads only the fields that its operator uses.
        }
        archive(nodes);
        archive.require(is_well_formed());
    }

    /// The most values that are pending at once during evaluation.
    [[nodiscard]] Index stack_height() const;
};

/// Works out `visit(node, first operand, second operand)` from the leaves up. A missing operand is
/// a default `Value`.
template <class Value, class Visit>
Value fold(const Expression& expression, const Visit& visit) {
    std::vector<Value> stack;
    stack.reserve(16);
    const auto pop_if = [&](bool present) {
        Value top{};
        if (present) {
            top = std::move(stack.back());
            stack.pop_back();
        }
        return top;
    };
    for (const Node& node : expression.nodes) {
        Value second = pop_if(arity(node.op) == 2);
        Value first = pop_if(arity(node.op) >= 1);
        stack.push_back(visit(node, std::move(first), std::move(second)));
    }
    return pop_if(true);
}

/// Its degree as a polynomial in the leaves that are `is_unknown`. Anything beyond linear counts
/// as 2.
template <class IsUnknown>
int degree_in(const Expression& expression, const IsUnknown& is_unknown) {
    return fold<int>(expression, [&](const Node& node, int a, int b) {
        switch (node.op) {
            case Op::Add:
            case Op::Sub:
            case Op::Neg:
                return std::max(a, b);
            case Op::Mul:
                return std::min(a + b, 2);
            case Op::Div:
            case Op::Div0:
                return b > 0 ? 2 : a;
            default:
                return a + b > 0 ? 2 : static_cast<int>(arity(node.op) == 0 && is_unknown(node));
        }
    });
}

Expression apply(Op op, Expression operand);
Expression apply(Op op, Expression left, const Expression& right);

/// Those of its outermost sum, each times its sign.
std::vector<Expression> terms_of(const Expression& expression);

/// With a formula in the place of each variable.
Expression substituted(const Expression& expression, const std::vector<Expression>& variables);

inline Expression operator+(Expression left, const Expression& right) {
    return apply(Op::Add, std::move(left), right);
}
inline Expression operator*(Expression left, const Expression& right) {
    return apply(Op::Mul, std::move(left), right);
}
inline Expression operator+(Expression left, double right) {
    return std::move(left) + Expression::constant(right);
}
inline Expression operator*(double left, const Expression& right) {
    return Expression::constant(left) * right;
}

/// An operator's name, with a constant's value or a variable's column.
using NamedNode = std::pair<std::string, double>;

/// Throws std::invalid_argument unless the nodes make exactly one well-formed tree.
Expression from_named(const std::vector<NamedNode>& named);
std::vector<NamedNode> to_named(const Expression& expression);

}  // namespace cfr
