#include "methods/gp/parts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "trees/tree_fit.hpp"

namespace cfr {

Parts::Parts(const Expression& host, const Context& context, std::function<Index()> fresh_input)
    : host_(host),
      context_(context),
      random_(context.random),
      fresh_input_(std::move(fresh_input)) {
    for (const Node& node : host.nodes) {
        if (node.op == Op::Variable) {
            used_.push_back(node.input);
        }
    }
}

Index Parts::input() {
    return !used_.empty() && random_.chance(0.6) ? random_.pick(used_) : fresh_input_();
}

std::optional<Index> Parts::varying_subtree(const Expression& expression, Random& random) {
    for (int attempt = 0; attempt < 8; ++attempt) {
        if (const Index root = random.below(expression.size());
            expression.nodes[root].op != Op::Constant) {
            return root;
        }
    }
    return std::nullopt;
}

Expression Parts::shifted(Index input) {
    return Expression::variable(input) +
           -context_.rows.table().full(random_.below(context_.rows.count()), input);
}

Expression Parts::atom() {
    const double draw = random_.uniform();
    if (draw < 0.15) {
        if (const auto root = varying_subtree(host_, random_);
            root && *root - host_.start_of(*root) < 12) {
            return host_.subtree(*root);
        }
    }
    if (draw < 0.35) {
        return bent_input();
    }
    return draw < 0.6 ? shifted(input()) : Expression::variable(input());
}

Expression Parts::bent_input() {
    const Data& data = context_.data();
    const Index i = input();
    return bent(Expression::variable(i),
                {data.scaling.centre[i], data.scaling.scale[i], data.box.low[i], data.box.high[i]},
                false);
}

Expression Parts::random_part() {
    const double draw = random_.uniform();
    if (draw < 0.45) {
        return bent_input();
    }
    Expression first = atom();
    if (draw < 0.8) {
        const bool divides = context_.language().has(Op::Div) && random_.chance(0.25);
        Expression second = divides ? Expression::variable(input()) : atom();
        return apply(divides ? Op::Div : Op::Mul, std::move(first), second);
    }
    if (draw < 0.9) {
        const Array& scale = context_.data().scaling.scale;
        const Index one = input();
        const Index other = input();
        first = Expression::variable(one);
        first = random_.chance(0.5) ? first * Expression::variable(other)
                                    : first + random_.uniform(-1.5, 1.5) * scale[one] /
                                                  scale[other] * Expression::variable(other);
    }
    return bent(first, values_of(first, context_)).value_or(first);
}

std::optional<Expression> Parts::bent(const Expression& operand, const Array& values) {
    const double mean = values.mean();
    const double deviation = std::sqrt((values - mean).square().mean());
    if (!std::isnormal(deviation)) {
        return std::nullopt;
    }
    return bent(operand, {mean, deviation, values.minCoeff(), values.maxCoeff()},
                random_.chance(0.6));
}

Expression Parts::bent(const Expression& operand, const Spread& spread, bool gently) {
    const Language& language = context_.language();
    const std::vector<Op> functions = context_.language().with_arity(1);
    // Reciprocals and fitted powers count as functions too.
    const Index choice = random_.below(length(functions) + 2);
    Op op = choice < length(functions) ? functions[choice]
                                       : (choice == length(functions) ? Op::Div : Op::Pow);
    op = language.has(op) ? op : Op::Square;
    const double width = spread.high - spread.low;
    const double side = random_.sign();
    const double steepness = std::exp(random_.uniform(-1.2, gently ? 0.0 : 1.3)) / spread.deviation;
    const double middle = spread.mean + spread.deviation * random_.uniform(-1.5, 1.5);
    const bool bare = random_.chance(0.3);

    const Operator& traits = describe(op);
    if (op == Op::Div || traits.operand == Operand::Positive ||
        traits.operand == Operand::NonNegative) {
        const double gap = width * std::exp(random_.uniform(-4.0, 0.5));
        const bool positive = spread.low > 0.0 || (spread.low == 0.0 && traits.degree > 0.0);
        const Expression base =
            bare && positive ? operand
                             : side * operand + (gap + (side > 0.0 ? -spread.low : spread.high));
        if (op == Op::Div) {
            return apply(op, Expression::constant(1.0), base);
        }
        return op == Op::Pow ? apply(op, base, Expression::constant(random_.uniform(-2.0, 3.0)))
                             : apply(op, base);
    }
    if (traits.operand == Operand::WithinOne) {
        const double rate = random_.uniform(0.5, 1.9) / width;
        return apply(op, rate * operand + -rate * (spread.low + 0.5 * width));
    }
    switch (traits.shape) {
        case Shape::Valley: {
            const Expression base = bare ? operand : operand + -middle;
            return language.has(op) ? apply(op, base) : base * base;
        }
        case Shape::Wave:
            return apply(op, bare ? steepness * operand
                                  : steepness * operand +
                                        (random_.uniform(-3.2, 3.2) - steepness * spread.mean));
        case Shape::Exponential: {
            const double rate = side * std::min(steepness, 20.0 / width);
            return apply(op, rate * operand + -rate * spread.mean);
        }

        default:
            return apply(op, steepness * operand + -steepness * middle);
    }
}

}  // namespace cfr
