#include "expression/formula.hpp"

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
    const auto is_linear = [&](const Node& node) {
        return std::count(linear.begin(), linear.end(),
                          parameter_at[&node - expression.nodes.data()]) > 0;
    };
    for (const Index candidate : candidates) {
        linear.push_back(candidate);
        if (degree_in(expression, is_linear) > 1) {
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
