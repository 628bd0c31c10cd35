#include "expression/formula.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace cfr {

Formula::Formula(Expression expression_, Places places_)
    : expression(std::move(expression_)),
      places(std::move(places_)),
      parameter_at(expression.size(), kNoParameter) {
    for (Index parameter = 0; parameter < parameters(); ++parameter) {
        for (const Index place : places[parameter]) {
            if (place < 0 || place >= expression.size() ||
                expression.nodes[place].op != Op::Constant) {
                throw std::invalid_argument("a parameter's place holds no constant");
            }
            parameter_at[place] = parameter;
        }
    }
    first_operands.reserve(expression.size());
    fold<Index>(expression, [&](const Node& /*node*/, Index first, Index /*second*/) {
        first_operands.push_back(first);
        return length(first_operands) - 1;
    });
}

void Formula::assign(const Vector& values) {
    for (Index parameter = 0; parameter < parameters(); ++parameter) {
        for (const Index place : places[parameter]) {
            expression.nodes[place].value = values[parameter];
        }
    }
}

std::vector<Index> Formula::linear_among(const std::vector<Index>& candidates) const {
    std::vector<Index> linear;
    // As a polynomial in those parameters. Anything worse than linear counts as 2.
    const auto degree = [&](const Node& node, int a, int b) {
        switch (node.op) {
            case Op::Constant:
                return static_cast<int>(std::count(linear.begin(), linear.end(),
                                                   parameter_at[&node - expression.nodes.data()]));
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
                return a + b > 0 ? 2 : 0;
        }
    };
    for (const Index candidate : candidates) {
        linear.push_back(candidate);
        if (fold<int>(expression, degree) > 1) {
            linear.pop_back();
        }
    }
    return linear;
}

Formula Formula::restricted(const std::vector<Index>& kept) const {
    Places fewer;
    for (const Index parameter : kept) {
        fewer.push_back(places[parameter]);
    }
    return {expression, std::move(fewer)};
}

}  // namespace cfr
