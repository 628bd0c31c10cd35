#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/types.hpp"
#include "expression/operators.hpp"

namespace cfr {

struct Node {
    Op op = Op::Constant;
    std::int32_t input = 0;  ///< Of a variable
    double value = 0.0;      ///< Of a constant
};

/// A formula as a postfix array: the one model type that every search returns.
struct Expression {
    std::vector<Node> nodes;

    static Expression constant(double value) { return {{{Op::Constant, 0, value}}}; }
    static Expression variable(Index input) {
        return {{{Op::Variable, static_cast<std::int32_t>(input), 0.0}}};
    }

    [[nodiscard]] Index size() const { return static_cast<Index>(nodes.size()); }

    /// The number of columns that a table needs for this formula.
    [[nodiscard]] Index input_count() const;

    /// The most values that are pending at once during evaluation.
    [[nodiscard]] Index stack_height() const;
};

Expression apply(Op op, Expression operand);
Expression apply(Op op, Expression left, const Expression& right);

/// An operator's name, with a constant's value or a variable's column.
using NamedNode = std::pair<std::string, double>;

/// Throws std::invalid_argument unless the nodes make exactly one well-formed tree.
Expression from_named(const std::vector<NamedNode>& named);
std::vector<NamedNode> to_named(const Expression& expression);

}  // namespace cfr
