#include "expression/language.hpp"

namespace cfr {

std::vector<Op> Language::with_arity(int operands) const {
    std::vector<Op> found;
    for (const Operator& row : kOperators) {
        if (row.arity == operands && row.op != Op::Neg && draws(row.op)) {
            found.push_back(row.op);
        }
    }
    return found;
}

void Language::make_room_for(const Expression& expression) {
    most_nodes = std::max(most_nodes, expression.size());
    for (const Node& node : expression.nodes) {
        operators.set(static_cast<int>(node.op == Op::Neg ? Op::Sub : node.op));
    }
}

bool Language::limits_nesting() const {
    return most_depth < most_nodes || std::any_of(
                                          forbidden_inside.begin(), forbidden_inside.end(),
                                          [](const OperatorSet& set) { return set.any(); });
}

bool Language::allows_but_for_size(const Expression& expression) const {
    bool allowed = most_depth >= expression.size() || expression.depth() <= most_depth;
    fold<OperatorSet>(expression, [&](const Node& node, OperatorSet inside, OperatorSet more) {
        const int op = static_cast<int>(node.op);
        inside |= more;
        // A power of 2 is printed as a square, and so counts as one.
        const Node* before = &node - (node.op == Op::Pow ? 1 : 0);
        const bool squares =
            node.op == Op::Pow && before->op == Op::Constant && before->value == 2.0;
        const int printed = squares ? static_cast<int>(Op::Square) : op;
        allowed = allowed && has(node.op) && std::isfinite(node.value) &&
                  (inside & (forbidden_inside[op] | forbidden_inside[printed])).none();
        return inside.set(op).set(printed);
    });
    return allowed;
}

Expression within_depth(Expression expression, Index most_depth) {
    for (Index node = expression.size() - 1;
         expression.size() > most_depth && expression.depth() > most_depth;) {
        const Op op = expression.nodes[node].op;
        if (arity(op) == 0) {
            break;
        }
        const Expression right = expression.subtree(node - 1);
        const Index left_root = node - 1 - right.size();
        const Expression left = arity(op) == 2 ? expression.subtree(left_root) : right;
        const bool drops_left = left.nodes.back().op == Op::Constant;
        if ((op == Op::Add || op == Op::Mul) &&
            (drops_left || right.nodes.back().op == Op::Constant)) {
            expression = expression.replaced(node, drops_left ? right : left);
            node = expression.size() - 1;
        } else {
            node = left.depth() > right.depth() ? left_root : node - 1;
        }
    }
    return expression;
}

}  // namespace cfr
