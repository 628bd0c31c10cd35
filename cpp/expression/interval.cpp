#include "expression/interval.hpp"

// Rounding never reverses an order, so the ends, rounded as usual, hold every computed value.
// Only the interpreter's functions can stray a little from libm's, and get a margin.
namespace cfr {
namespace {

constexpr Interval kUnsafe{kNaN, kNaN};
constexpr double kPointLike = 1e-7;  // As a share of the box's width

bool holds(const Interval& a, double value) { return a.low <= value && value <= a.high; }

/// At a whole value, as in exp(0), the functions are exact and keep their order.
double margin(Op op, double value, double exponent) {
    if (describe(op).is_exact || (op == Op::Pow && exponent == 2.0)) {
        return 0.0;
    }
    // It stops at a whole value too, lest a sine exceed 1.
    const double size = std::abs(value);
    return size > 1e12 ? 1e-15 * size : std::min(1e-15 * size, std::abs(value - std::rint(value)));
}

/// For an operator that is monotonic in each operand over these intervals.
Interval at_corners(Op op, const Interval& a, const Interval& b) {
    Interval hull{kInfinity, -kInfinity};
    for (int corner = 0; corner < 2 * arity(op); ++corner) {
        const double value =
            value_of(op, corner % 2 == 0 ? a.low : a.high, corner < 2 ? b.low : b.high);
        if (!std::isfinite(value)) {
            return kUnsafe;
        }
        const double slack = margin(op, value, b.low);
        hull = {std::min(hull.low, value - slack), std::max(hull.high, value + slack)};
    }
    return hull;
}

Interval including(const Interval& a, double value) {
    return a.safe() ? Interval{std::min(a.low, value), std::max(a.high, value)} : a;
}

bool is_negligible(const Interval& a, const Interval& beside) {
    return std::max(-a.low, a.high) < 1e-13 * std::max(-beside.low, beside.high);
}

Interval wave(Op op, const Interval& a) {
    const double crest = describe(op).parity == Parity::Odd ? 0.5 * kPi : 0.0;
    const auto meets = [&](double phase) {
        return std::floor((a.high - phase) / (2.0 * kPi) + 1e-9) >=
                   std::ceil((a.low - phase) / (2.0 * kPi) - 1e-9) ||
               std::abs(a.low) > 1e6;
    };
    const Interval ends = at_corners(op, a, a);
    return {meets(crest + kPi) ? -1.0 : ends.low, meets(crest) ? 1.0 : ends.high};
}

Interval power(const Interval& a, const Interval& b) {
    const bool whole = b.low == b.high && b.low == std::round(b.low);
    if ((a.low < 0.0 && !whole) || (holds(a, 0.0) && b.low < 0.0)) {
        return kUnsafe;
    }
    const Interval ends = at_corners(Op::Pow, a, b);
    return holds(a, 0.0) && b.high > 0.0 ? including(ends, 0.0) : ends;
}

Interval operate(Op op, const Interval& a, const Interval& b) {
    if (!a.safe() || !b.safe()) {
        return kUnsafe;
    }
    // The switch has no default, so that the compiler asks for the rule of a new shape.
    switch (describe(op).shape) {
        case Shape::Monotonic:
        case Shape::Exponential:
        case Shape::Sigmoid:
        case Shape::Steps:
        case Shape::Jump:
        case Shape::Kink:
            return at_corners(op, a, b);
        case Shape::Valley:
            return holds(a, 0.0) ? including(at_corners(op, a, b), 0.0) : at_corners(op, a, b);
        case Shape::Wave:
            return wave(op, a);
        case Shape::Quotient:
            if (op == Op::Div0 && b.low == 0.0 && b.high == 0.0) {
                return {};
            }
            return holds(b, 0.0) ? kUnsafe : at_corners(op, a, b);
        case Shape::Power:
            return power(a, b);
    }
    return kUnsafe;
}

Interval enclose(const Node& node, const Interval& a, const Interval& b, const Box& box) {
    if (node.op == Op::Variable) {
        CFR_DCHECK(node.input < box.low.size());
        return {box.low[node.input], box.high[node.input]};
    }
    return node.op == Op::Constant ? Interval{node.value, node.value} : operate(node.op, a, b);
}

/// The enclosure, and the first node that makes it unsafe.
Interval enclose(const Expression& expression, const Box& box, Index& culprit) {
    culprit = 0;
    bool safe = true;
    return fold<Interval>(expression, [&](const Node& node, const Interval& a, const Interval& b) {
        const Interval value = enclose(node, a, b, box);
        safe = safe && value.safe();
        culprit += safe ? 1 : 0;
        return value;
    });
}

}  // namespace

Interval enclose(const Expression& expression, const Box& box) {
    Index culprit = 0;
    return enclose(expression, box, culprit);
}

Expression flattened(const Expression& expression, const Box& box, double tolerance) {
    Expression result;
    result.nodes.reserve(expression.nodes.size());
    fold<Interval>(expression, [&](const Node& node, const Interval& a, const Interval& b) {
        const Interval value = enclose(node, a, b, box);
        const double middle = 0.5 * (value.low + value.high);
        result.nodes.push_back(node);
        if (arity(node.op) > 0 && value.high - value.low < tolerance * std::abs(middle)) {
            result.nodes.resize(result.start_of(result.size() - 1));
            result.nodes.push_back({Op::Constant, 0, middle});
        } else if (node.op == Op::Add || node.op == Op::Sub) {
            const Index second = result.size() - 2;
            if (is_negligible(a, b) || is_negligible(b, a)) {
                result = result.replaced(is_negligible(b, a) ? second : result.start_of(second) - 1,
                                         Expression::constant(0.0));
            }
        }
        return value;
    });
    return result;
}

Expression straightened(const Expression& expression, const Box& box, double tolerance) {
    Expression result;
    fold<Interval>(expression, [&](const Node& node, const Interval& a, const Interval& b) {
        const Interval value = enclose(node, a, b, box);
        result.nodes.push_back(node);
        if (arity(node.op) != 1 || node.op == Op::Neg || !value.safe() || !(a.low < a.high)) {
            return value;
        }
        // The root of a square is a line too, unless its operand changes sign.
        const Index count = result.size();
        if (node.op == Op::Sqrt && result.nodes[count - 2].op == Op::Square && a.low > 0.0) {
            result.nodes[count - 2] = {
                Op::Constant, 0, std::copysign(1.0, enclose(result.subtree(count - 3), box).low)};
            result.nodes.back() = {Op::Mul};
            result.nodes.insert(result.nodes.end(), {{Op::Constant}, {Op::Add}});
            return value;
        }
        const double first = value_of(node.op, a.low);
        const double rise = value_of(node.op, a.high) - first;
        const auto is_on_chord = [&](double share) {
            return std::abs(value_of(node.op, a.low + share * (a.high - a.low)) - first -
                            share * rise) < tolerance * std::abs(rise);
        };
        if (is_on_chord(0.25) && is_on_chord(0.5) && is_on_chord(0.75)) {
            const double slope = rise / (a.high - a.low);
            result.nodes.back() = {Op::Constant, 0, slope};
            result.nodes.insert(result.nodes.end(),
                                {{Op::Mul}, {Op::Constant, 0, first - slope * a.low}, {Op::Add}});
        }
        return value;
    });
    return result;
}

Certificate certify(const Expression& expression, const Box& box, Index most_boxes) {
    std::vector<Box> pending{box};
    Verdict verdict = Verdict::Holds;
    for (Index visited = 0; !pending.empty(); ++visited) {
        if (visited == most_boxes) {
            return {};
        }
        Index culprit = 0;
        if (enclose(expression, pending.back(), culprit).safe()) {
            pending.pop_back();
            continue;
        }
        // Halve the widest input of the operand that is to blame.
        const Box& part = pending.back();
        const Operator& op = describe(expression.nodes[culprit].op);
        const Index root = op.shape == Shape::Quotient ? culprit - 1 : culprit;
        Index axis = -1;
        double widest = kPointLike;
        for (Index i = expression.start_of(root); i <= root; ++i) {
            const Index input = expression.nodes[i].input;
            if (expression.nodes[i].op == Op::Variable &&
                part.high[input] - part.low[input] > widest * (box.high[input] - box.low[input])) {
                widest = (part.high[input] - part.low[input]) / (box.high[input] - box.low[input]);
                axis = input;
            }
        }
        if (axis < 0) {
            // Bounds can be too loose at the edge of a root's domain, however small the box.
            const bool edge =
                op.operand == Operand::NonNegative || op.operand == Operand::WithinOne;
            for (const Array& point : {part.middle(), part.low, part.high}) {
                if (!edge || !enclose(expression, {point, point}).safe()) {
                    return {Verdict::Broken, point};
                }
            }
            verdict = Verdict::Unknown;
            pending.pop_back();
            continue;
        }
        Box upper = part;
        upper.low[axis] = pending.back().high[axis] = 0.5 * part.low[axis] + 0.5 * part.high[axis];
        pending.push_back(std::move(upper));
    }
    return {verdict, {}};
}

}  // namespace cfr
