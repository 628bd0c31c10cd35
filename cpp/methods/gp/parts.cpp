#include "methods/gp/parts.hpp"

namespace cfr {

Parts::Parts(const Expression& host, const Context& context, std::function<Index()> fresh_input)
    : host_(host), context_(context), fresh_input_(std::move(fresh_input)) {
    for (const Node& node : host.nodes) {
        if (node.op == Op::Variable) {
            used_.push_back(node.input);
        }
    }
}

Index Parts::input() {
    return !used_.empty() && random_.chance(kUsedInputChance) ? random_.pick(used_)
                                                              : fresh_input_();
}

std::optional<Index> varying_subtree(const Expression& expression, Random& random) {
    for (int attempt = 0; attempt < kSubtreeTries; ++attempt) {
        const Index root = random.below(expression.size());
        if (expression.nodes[root].op != Op::Constant) {
            return root;
        }
    }
    return std::nullopt;
}

Expression Parts::atom() {
    const double draw = random_.uniform();
    if (draw < kAtomKinds[0]) {
        if (const auto root = varying_subtree(host_, random_);
            root && *root - host_.start_of(*root) < kLargestAtom) {
            return host_.subtree(*root);
        }
    }
    if (draw < kAtomKinds[1]) {
        return function_of_input();
    }
    const Index i = input();
    const Expression x = Expression::variable(i);
    const Sample& rows = context_.rows;
    return draw < kAtomKinds[2] ? x + -rows.table().full(random_.below(rows.count()), i) : x;
}

Expression Parts::function_of_input() {
    const Data& data = context_.data();
    const Index i = input();
    const Summary summary{data.scaling.centre[i], data.scaling.scale[i], data.box.low[i],
                          data.box.high[i]};
    return function_of(Expression::variable(i), summary, false);
}

Expression Parts::random_part() {
    const double draw = random_.uniform();
    if (draw < kPartKinds[0]) {
        return function_of_input();
    }
    Expression first = atom();
    if (draw < kPartKinds[1]) {
        const bool divides = context_.language().has(Op::Div) && random_.chance(kQuotientChance);
        Expression second = divides ? Expression::variable(input()) : atom();
        return apply(divides ? Op::Div : Op::Mul, std::move(first), second);
    }
    if (draw < kPartKinds[2]) {
        const Array& scale = context_.data().scaling.scale;
        const Index one = input();
        const Index other = input();
        const Expression x = Expression::variable(one);
        const Expression y = Expression::variable(other);
        first = random_.chance(0.5) ? x * y
                                    : x + kPairWeight.draw(random_) * scale[one] / scale[other] * y;
    }
    return function_of(first).value_or(first);
}

std::optional<Expression> Parts::function_of(const Expression& operand) {
    return function_of(operand, values_of(operand, context_));
}

std::optional<Expression> Parts::function_of(const Expression& operand, const Array& values) {
    const double mean = values.mean();
    const double deviation = std::sqrt((values - mean).square().mean());
    if (!std::isnormal(deviation)) {
        return std::nullopt;
    }
    return function_of(operand, {mean, deviation, values.minCoeff(), values.maxCoeff()},
                       random_.chance(kGentleChance));
}

Expression Parts::function_of(const Expression& operand, const Summary& summary, bool gently) {
    const Language& language = context_.language();
    std::vector<Op> functions = language.with_arity(1);
    // Reciprocals and fitted powers count as functions too.
    functions.insert(functions.end(), {Op::Div, Op::Pow});
    for (const Op kink : {Op::Min, Op::Max}) {
        if (language.draws(kink)) {
            functions.push_back(kink);
        }
    }
    const Op drawn = random_.pick(functions);
    const Op op = language.has(drawn) ? drawn : Op::Square;
    const double width = summary.high - summary.low;
    const double side = random_.sign();
    const Bounds log_steepness = gently ? kLogGentleSteepness : kLogSteepness;
    const double steepness = std::exp(log_steepness.draw(random_)) / summary.deviation;
    const double middle = summary.mean + summary.deviation * kMiddle.draw(random_);
    const bool bare = random_.chance(kBareOperandChance);

    const Operator& traits = describe(op);
    if (op == Op::Div || traits.operand == Operand::Positive ||
        traits.operand == Operand::NonNegative) {
        const double gap = width * std::exp(kLogEdgeGap.draw(random_));
        const bool positive = summary.low > 0.0 || (summary.low == 0.0 && traits.degree > 0.0);
        const double edge = side > 0.0 ? -summary.low : summary.high;
        const Expression base = bare && positive ? operand : side * operand + (gap + edge);
        if (op == Op::Div) {
            return apply(op, Expression::constant(1.0), base);
        }
        return op == Op::Pow ? apply(op, base, Expression::constant(kExponent.draw(random_)))
                             : apply(op, base);
    }
    if (traits.operand == Operand::WithinOne) {
        const double rate = kArcWidth.draw(random_) / width;
        return apply(op, rate * operand + -rate * (summary.low + 0.5 * width));
    }
    switch (traits.shape) {
        case Shape::Valley: {
            const Expression base = bare ? operand : operand + -middle;
            return language.has(op) ? apply(op, base) : base * base;
        }
        case Shape::Wave: {
            const Expression angle = steepness * operand;
            return apply(op,
                         bare ? angle : angle + (kPhase.draw(random_) - steepness * summary.mean));
        }
        case Shape::Exponential: {
            const double rate = side * std::min(steepness, kMostEFolds / width);
            return apply(op, rate * operand + -rate * summary.mean);
        }
        case Shape::Kink:
            return apply(op, operand, Expression::constant(middle));
        default:
            return apply(op, steepness * operand + -steepness * middle);
    }
}

}  // namespace cfr
