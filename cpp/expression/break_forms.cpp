#include "expression/break_forms.hpp"

#include "expression/interval.hpp"

namespace cfr {
namespace {

constexpr double kSteepOperand = 60.0;  // A sigmoid whose operand spans so much is all but a step.

Expression times(double factor, const Expression& expression) {
    return Expression::fixed(factor) * expression;
}

std::vector<Expression> kink_forms(Op op, const Expression& first, const Expression& second) {
    const double side = op == Op::Max ? 1.0 : -1.0;
    const Expression excess = times(side, apply(Op::Sub, first, second));
    // A hinge keeps its form only as long as it is at 0 exactly.
    const Expression level = second + kTiny;
    return {second + times(side, apply(Op::Max, excess, Expression::fixed(0.0))),
            apply(op, first, level),
            times(-1.0, apply(op == Op::Max ? Op::Min : Op::Max, times(-1.0, first),
                              times(-1.0, level)))};
}

std::vector<Expression> forms_at(const Expression& expression, Index root, const Box& box) {
    const Operator& op = describe(expression.nodes[root].op);
    if (!op.breaks() && op.shape != Shape::Sigmoid) {
        return {};
    }
    const Expression last = expression.subtree(root - 1);
    if (op.shape == Shape::Kink) {
        return kink_forms(op.op, expression.subtree(root - 1 - last.size()), last);
    }
    const Expression falling = apply(Op::Step, times(-1.0, last));
    if (op.shape == Shape::Jump) {
        return {times(-1.0, falling) + 1.0};
    }
    const Interval range = enclose(last, box);
    const double top = value_of(op.op, kInfinity);
    if (range.low < 0.0 && range.high > 0.0 && range.high - range.low > kSteepOperand) {
        return {times(2.0 * top, apply(Op::Step, last)) + -top, times(-2.0 * top, falling) + top};
    }
    return {};
}

}  // namespace

std::vector<Expression> other_break_forms(const Expression& expression, const Box& box) {
    std::vector<Expression> found;
    for (Index root = 0; root < expression.size(); ++root) {
        for (const Expression& form : forms_at(expression, root, box)) {
            found.push_back(expression.replaced(root, form));
        }
    }
    return found;
}

}  // namespace cfr
