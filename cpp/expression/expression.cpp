#include "expression/expression.hpp"

#include <set>

namespace cfr {
namespace {

Node parse(const NamedNode& named) {
    const Op op = find_operator(named.first);
    const double number = named.second;
    if (op == Op::Constant) {
        if (!std::isfinite(number)) {
            throw std::invalid_argument("a constant is not finite");
        }
        return {Op::Constant, 0, number};
    }
    if (op == Op::Variable) {
        if (number < 0 || number >= std::numeric_limits<std::int32_t>::max() ||
            number != std::floor(number)) {
            throw std::invalid_argument("a variable's column is not a whole number from 0");
        }
        return {Op::Variable, static_cast<std::int32_t>(number), 0.0};
    }
    return {op, 0, 0.0};
}

void collect_terms(const Expression& expression, Index root, double sign,
                   std::vector<Expression>& terms) {
    const Op op = expression.nodes[root].op;
    if (op == Op::Add || op == Op::Sub) {
        collect_terms(expression, expression.start_of(root - 1) - 1, sign, terms);
        collect_terms(expression, root - 1, op == Op::Sub ? -sign : sign, terms);
    } else {
        terms.push_back(sign * expression.subtree(root));
    }
}

}  // namespace

Op find_operator(std::string_view name) {
    for (const Operator& row : kOperators) {
        if (row.name == name) {
            return row.op;
        }
    }
    throw std::invalid_argument("unknown operator '" + std::string(name) + "'");
}

Index Expression::start_of(Index root) const {
    Index start = root;
    for (Index missing = arity(nodes[root].op); missing > 0;) {
        missing += arity(nodes[--start].op) - 1;
    }
    return start;
}

Index Expression::parent_of(Index node) const {
    // The values that are pending above the node's.
    for (Index above = 0; arity(nodes[++node].op) <= above;) {
        above += 1 - arity(nodes[node].op);
    }
    return node;
}

Index Expression::product_around(Index node) const {
    while (node + 1 < size()) {
        const Index parent = parent_of(node);
        const bool is_numerator = nodes[parent].op == Op::Div && node != parent - 1;
        if (nodes[parent].op != Op::Mul && !is_numerator) {
            break;
        }
        node = parent;
    }
    return node;
}

Expression Expression::subtree(Index root) const {
    return {{nodes.begin() + start_of(root), nodes.begin() + root + 1}};
}

Expression Expression::replaced(Index root, const Expression& other) const {
    Expression result;
    result.nodes.reserve(nodes.size() + other.nodes.size());
    result.nodes.assign(nodes.begin(), nodes.begin() + start_of(root));
    result.nodes.insert(result.nodes.end(), other.nodes.begin(), other.nodes.end());
    result.nodes.insert(result.nodes.end(), nodes.begin() + root + 1, nodes.end());
    return result;
}

Index Expression::depth() const {
    return fold<Index>(*this, [](const Node& node, Index a, Index b) {
        return arity(node.op) == 0 ? 0 : 1 + std::max(a, b);
    });
}

Index Expression::count(Op op) const {
    return std::count_if(nodes.begin(), nodes.end(),
                         [&](const Node& node) { return node.op == op; });
}

Index Expression::input_count() const {
    Index count = 0;
    for (const Node& node : nodes) {
        if (node.op == Op::Variable) {
            count = std::max<Index>(count, node.input + 1);
        }
    }
    return count;
}

Index Expression::require_columns(Index columns) const {
    const Index needed = input_count();
    if (columns < needed) {
        throw std::invalid_argument("the table has fewer columns than the formula uses");
    }
    return needed;
}

std::vector<Index> Expression::used_inputs() const {
    std::set<Index> used;
    for (const Node& node : nodes) {
        if (node.op == Op::Variable) {
            used.insert(node.input);
        }
    }
    return {used.begin(), used.end()};
}

bool Expression::is_well_formed() const {
    Index pending = 0;
    return std::all_of(nodes.begin(), nodes.end(),
                       [&](const Node& node) { return (pending += 1 - arity(node.op)) > 0; }) &&
           pending == 1;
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

std::vector<Expression> terms_of(const Expression& expression) {
    std::vector<Expression> terms;
    collect_terms(expression, expression.size() - 1, 1.0, terms);
    return terms;
}

Expression substituted(const Expression& expression, const std::vector<Expression>& variables) {
    Expression result;
    for (const Node& node : expression.nodes) {
        if (node.op == Op::Variable) {
            const std::vector<Node>& nodes = variables[node.input].nodes;
            result.nodes.insert(result.nodes.end(), nodes.begin(), nodes.end());
        } else {
            result.nodes.push_back(node);
        }
    }
    return result;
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
