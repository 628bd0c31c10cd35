#include "expression/derivative.hpp"

namespace cfr {
namespace {

bool equals(const Expression& expression, double value) {
    const Node& root = expression.nodes.back();
    return root.op == Op::Constant && root.value == value;
}

Expression times(Expression a, const Expression& b) {
    if (equals(a, 0.0) || equals(b, 1.0)) {
        return a;
    }
    return equals(b, 0.0) || equals(a, 1.0) ? b : std::move(a) * b;
}

/// The table's rules build formulas when they are run on this type. An operand is copied only if
/// a rule uses it, or a long sum would take quadratic time.
class Symbol {
public:
    Symbol(double value) : own_(Expression::fixed(value)) {}
    Symbol(Expression formula) : own_(std::move(formula)) {}
    Symbol(const Expression& whole, Index root) : whole_(&whole), root_(root) {}

    Expression operator()() const { return whole_ != nullptr ? whole_->subtree(root_) : own_; }

    friend Symbol operator+(const Symbol& a, const Symbol& b) { return a() + b(); }
    friend Symbol operator-(const Symbol& a, const Symbol& b) { return apply(Op::Sub, a(), b()); }
    friend Symbol operator*(const Symbol& a, const Symbol& b) { return times(a(), b()); }
    friend Symbol operator/(const Symbol& a, const Symbol& b) { return apply(Op::Div, a(), b()); }
    friend Symbol operator-(const Symbol& a) { return apply(Op::Neg, a()); }
    friend Symbol over(const Symbol& a, const Symbol& b) { return apply(Op::Div0, a(), b()); }
    friend Symbol sqrt(const Symbol& a) { return apply(Op::Sqrt, a()); }
    friend Symbol sin(const Symbol& a) { return apply(Op::Sin, a()); }
    friend Symbol cos(const Symbol& a) { return apply(Op::Cos, a()); }
    friend Symbol step(const Symbol& a) { return apply(Op::Step, a()); }
    friend Symbol erf_slope(const Symbol& a) {
        return Expression::fixed(rules::kErfSlope) *
               apply(Op::Exp, apply(Op::Neg, apply(Op::Square, a())));
    }
    friend Symbol sign(const Symbol& a) { return over(a, apply(Op::Abs, a())); }
    friend Symbol reciprocal(const Symbol& a) { return 1 / a; }
    friend Symbol log_or_0(const Symbol& a) { return equals(a(), 0.0) ? a() : apply(Op::Log, a()); }
    friend Symbol power_slope(const Symbol& a, const Symbol& b, const Symbol& /*v*/) {
        return b * apply(Op::Pow, a(), (b - 1)());
    }

private:
    Expression own_;
    const Expression* whole_ = nullptr;
    Index root_ = 0;
};

}  // namespace

Expression derivative(const Expression& expression, Index input, Index most_nodes) {
    struct Subtree {
        Index root = 0;
        Expression slope = Expression::fixed(0.0);
    };
    Index root = -1;
    const auto visit = [&](const Node& node, Subtree a, Subtree b) {
        const bool is_input = node.op == Op::Variable && node.input == input;
        Subtree result{++root, Expression::fixed(is_input ? 1.0 : 0.0)};
        with_rule(node.op, [&](auto rule) {
            const Symbol x(expression, a.root);
            const Symbol y(expression, root - 1);
            const Symbol v(expression, root);
            if (!equals(a.slope, 0.0)) {
                result.slope =
                    times(std::move(a.slope), rule.template chain<true, Symbol>(1, x, y, v)());
            }
            if (!equals(b.slope, 0.0)) {
                Expression term =
                    times(std::move(b.slope), rule.template chain<false, Symbol>(1, x, y, v)());
                result.slope = equals(result.slope, 0.0) ? term : std::move(result.slope) + term;
            }
        });
        if (result.slope.size() > most_nodes) {
            throw std::length_error("the derivative has too many nodes");
        }
        return result;
    };
    return fold<Subtree>(expression, visit).slope;
}

}  // namespace cfr
