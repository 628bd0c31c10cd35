#include "expression/origins.hpp"

#include "expression/roundness.hpp"

namespace cfr {
namespace {

constexpr double kFarWidths = 3.0;    // Of an input's range, between it and 0
constexpr double kFarOperand = 10.0;  // Of a function, at the input's value that is nearest to 0
constexpr double kOriginReach =
    0.3;  // An origin lies within this share of the range of the first row.

Expression counted_from(const LinearOperand& operand, const Expression& origin) {
    return operand.slope * from_place(operand.input, origin);
}

/// The free factor of the product that holds the node.
std::optional<Index> coefficient_of(const Expression& expression, Index node) {
    const Index root = expression.product_around(node);
    const Index first = expression.start_of(root);
    return expression.nodes[first].is_parameter() && expression.product_around(first) == root
               ? std::optional(first)
               : std::nullopt;
}

Expression about_origin(Expression expression, const LinearOperand& operand, double low,
                        double high) {
    const Index function = operand.function;
    if (expression.nodes[function].is_wave()) {
        return expression.replaced(
            function - 1, counted_from(operand, Expression::constant(start_of_turn(operand, low))));
    }
    const bool is_exp = expression.nodes[function].op == Op::Exp;
    const std::optional<Index> coefficient =
        is_exp ? coefficient_of(expression, function) : std::nullopt;
    const double middle = -operand.offset / operand.slope;
    const bool is_term = function + 1 == expression.size() ||
                         expression.parent_of(function) + 1 == expression.size();
    if (!coefficient && !(is_exp && is_term)) {
        return operand.offset == 0.0
                   ? expression
                   : expression.replaced(function - 1,
                                         counted_from(operand, Expression::constant(middle)));
    }
    const double reach = kOriginReach * (high - low);
    const double origin = roundest_between(low - reach, low + reach);
    const double old = coefficient ? expression.nodes[*coefficient].value : 1.0;
    const double factor = std::copysign(
        std::exp(std::log(std::abs(old)) + operand.slope * origin + operand.offset), old);
    const Expression power = apply(Op::Exp, counted_from(operand, Expression::fixed(origin)));
    if (!std::isnormal(factor) || origin == 0.0) {
        return expression;
    }
    if (!coefficient) {
        return expression.replaced(function, factor * power);
    }
    expression.nodes[*coefficient].value = factor;
    return expression.replaced(function, power);
}

}  // namespace

Expression from_place(Index input, Expression place) {
    const bool is_negative = place.nodes.front().value < 0.0;
    place.nodes.front().value = std::abs(place.nodes.front().value);
    return apply(is_negative ? Op::Add : Op::Sub, Expression::variable(input), place);
}

double start_of_turn(const LinearOperand& wave, double near) {
    return near - std::remainder(wave.slope * near + wave.offset, 2.0 * kPi) / wave.slope;
}

bool is_far(double slope, double low, double high) {
    const double distance = std::max(low, -high);
    return distance > kFarWidths * (high - low) && std::abs(slope) * distance > kFarOperand;
}

std::optional<Expression> about_origins(Expression expression, const Box& box) {
    bool has_changed = false;
    for (const Shape shape : {Shape::Exponential, Shape::Sigmoid, Shape::Wave}) {
        const std::vector<LinearOperand> operands = linear_operands(expression, shape);
        // From the right, so that the positions of the others hold.
        for (auto operand = operands.rbegin(); operand != operands.rend(); ++operand) {
            const double low = box.low[operand->input];
            const double high = box.high[operand->input];
            if (is_far(operand->slope, low, high)) {
                expression = about_origin(std::move(expression), *operand, low, high);
                has_changed = true;
            }
        }
    }
    return has_changed ? std::optional(std::move(expression)) : std::nullopt;
}

}  // namespace cfr
