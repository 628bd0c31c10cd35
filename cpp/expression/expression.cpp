#include "expression/expression.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace cfr {
namespace {

Node parse(const NamedNode& named) {
    const auto* found = std::find_if(std::begin(kOperators), std::end(kOperators),
                                     [&](const Operator& row) { return row.name == named.first; });
    if (found == std::end(kOperators)) {
        throw std::invalid_argument("unknown operator '" + named.first + "'");
    }
    const double number = named.second;
    if (found->op == Op::Constant) {
        if (!std::isfinite(number)) {
            throw std::invalid_argument("a constant is not finite");
        }
        return {Op::Constant, 0, number};
    }
    if (found->op == Op::Variable) {
        if (number < 0 || number >= std::numeric_limits<std::int32_t>::max() ||
            number != std::floor(number)) {
            throw std::invalid_argument("a variable's column is not a whole number from 0");
        }
        return {Op::Variable, static_cast<std::int32_t>(number), 0.0};
    }
    return {found->op, 0, 0.0};
}

}  // namespace

Index Expression::input_count() const {
    Index count = 0;
    for (const Node& node : nodes) {
        if (node.op == Op::Variable) {
            count = std::max<Index>(count, node.input + 1);
        }
    }
    return count;
}

Index Expression::stack_height() const {
    Index height = 0;
    Index highest = 0;
    for (const Node& node : nodes) {
        height += 1 - arity(node.op);
        highest = std::max(highest, height);
    }
    return highest;
}

Expression apply(Op op, Expression operand) {
    operand.nodes.push_back({op, 0, 0.0});
    return operand;
}

Expression apply(Op op, Expression left, const Expression& right) {
    left.nodes.insert(left.nodes.end(), right.nodes.begin(), right.nodes.end());
    return apply(op, std::move(left));
}

Expression from_named(const std::vector<NamedNode>& named) {
    Expression expression;
    Index pending = 0;
    for (const NamedNode& entry : named) {
        const Node node = parse(entry);
        if (pending < arity(node.op)) {
            throw std::invalid_argument("the operator '" + entry.first + "' lacks an operand");
        }
        pending += 1 - arity(node.op);
        expression.nodes.push_back(node);
    }
    if (pending != 1) {
        throw std::invalid_argument("the nodes do not form one expression");
    }
    return expression;
}

std::vector<NamedNode> to_named(const Expression& expression) {
    std::vector<NamedNode> named;
    named.reserve(expression.nodes.size());
    for (const Node& node : expression.nodes) {
        named.emplace_back(describe(node.op).name,
                           node.op == Op::Variable ? static_cast<double>(node.input) : node.value);
    }
    return named;
}

}  // namespace cfr
