#include "expression/regroup.hpp"

#include "expression/interval.hpp"
#include "expression/simplify.hpp"

namespace cfr {
namespace {

// With less, polynomials would be turned into Horner's form.
constexpr Index kLeastSaving = 2;

bool is_sum(Op op) { return op == Op::Add || op == Op::Sub; }

Expression reciprocal(const Expression& expression) {
    return apply(Op::Div, Expression::fixed(1.0), expression);
}

bool is_whole_sum(const Expression& expression, Index root) {
    return is_sum(expression.nodes[root].op) &&
           (root + 1 == expression.size() ||
            !is_sum(expression.nodes[expression.parent_of(root)].op));
}

std::vector<Expression> brackets_in(const Expression& sum) {
    std::vector<Expression> found;
    for (Index root = 0; root + 1 < sum.size(); ++root) {
        if (is_whole_sum(sum, root)) {
            found.push_back(sum.subtree(root));
        }
    }
    return found;
}

std::vector<Expression> multipliers(const Expression& sum) {
    std::vector<Expression> found;
    for (const Index input : sum.used_inputs()) {
        const Expression variable = Expression::variable(input);
        for (const Expression& power : {variable, apply(Op::Square, variable)}) {
            found.insert(found.end(), {power, reciprocal(power)});
        }
    }
    for (const Expression& term : terms_of(sum)) {
        found.push_back(reciprocal(term));
    }
    for (const Expression& bracket : brackets_in(sum)) {
        found.push_back(reciprocal(bracket));
    }
    return found;
}

/// The terms that have no inputs but the divisor's go over it, as z - 2 + 4/(z + 2) = z²/(z + 2).
Expression over_one_divisor(const Expression& sum, const Expression& divisor, const Box& box) {
    const std::vector<Index> own = divisor.used_inputs();
    Expression above = Expression::constant(0.0);
    Expression rest = above;
    const auto plain = [](const Expression& each) {
        return simplify(each, {}, Purpose::Printing).expression;
    };
    for (const Expression& term : terms_of(sum)) {
        const std::vector<Index> used = term.used_inputs();
        if (!std::includes(own.begin(), own.end(), used.begin(), used.end())) {
            rest = std::move(rest) + term;
        } else if (const Expression cancelled = plain(term * divisor);
                   cancelled.size() < term.size()) {
            above = std::move(above) + cancelled;
        } else {
            for (const Expression& part : terms_of(divisor)) {
                above = std::move(above) + term * part;
            }
        }
    }
    return rest + apply(Op::Div, flattened(plain(above), box, 0.0), divisor);
}

/// With the terms of the sum at `root` multiplied, and what holds the sum divided to match.
std::optional<Expression> moved(const Expression& expression, Index root,
                                const Expression& multiplier, const Box& box) {
    const bool under_root =
        root + 1 < expression.size() && expression.nodes[root + 1].op == Op::Sqrt;
    if (under_root && !(enclose(multiplier, box).low > 0.0)) {
        return std::nullopt;
    }
    Expression sum = Expression::constant(0.0);
    for (const Expression& term : terms_of(expression.subtree(root))) {
        sum = std::move(sum) + term * (under_root ? apply(Op::Square, multiplier) : multiplier);
    }
    return expression.replaced(root + (under_root ? 1 : 0),
                               apply(Op::Div, under_root ? apply(Op::Sqrt, sum) : sum, multiplier));
}

std::vector<Expression> regroupings(const Expression& expression, Index root, const Box& box) {
    const Expression sum = expression.subtree(root);
    std::vector<Expression> found;
    std::vector<Expression> factors = multipliers(sum);
    // The factor beside a sum may have been taken out of one of its terms alone.
    if (root + 1 < expression.size() && expression.nodes[root + 1].op == Op::Mul) {
        factors.push_back(expression.subtree(expression.start_of(root) - 1));
    }
    for (const Expression& multiplier : factors) {
        if (std::optional<Expression> trial = moved(expression, root, multiplier, box)) {
            found.push_back(std::move(*trial));
        }
    }
    for (const Expression& divisor : brackets_in(sum)) {
        found.push_back(expression.replaced(root, over_one_divisor(sum, divisor, box)));
    }
    return found;
}

}  // namespace

Expression regrouped(Expression expression, const Language& language, const Box& box,
                     const std::function<bool(const Expression&)>& is_allowed) {
    const auto printed_size = [&](const Expression& each) {
        return simplify(each, language, Purpose::Printing).expression.size();
    };
    for (bool shrank = true; shrank;) {
        const Expression given = expression;
        Index bar = printed_size(given) - kLeastSaving;
        shrank = false;
        for (Index root = 0; root < given.size(); ++root) {
            if (!is_sum(given.nodes[root].op) ||
                (root + 1 < given.size() && is_sum(given.nodes[root + 1].op))) {
                continue;
            }
            for (const Expression& trial : regroupings(given, root, box)) {
                if (printed_size(trial) > bar) {
                    continue;
                }
                Expression simple = simplify(trial, language, Purpose::Fitting).expression;
                if (is_allowed(simple)) {
                    bar = printed_size(trial) - 1;
                    expression = std::move(simple);
                    shrank = true;
                }
            }
        }
    }
    return expression;
}

}  // namespace cfr
