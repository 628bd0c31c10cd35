#include "trees/presentation.hpp"

#include "expression/origins.hpp"
#include "expression/roundness.hpp"
#include "trees/tree_fit.hpp"
#include "trees/tree_polish.hpp"

namespace cfr {
namespace {

/// Each exponent becomes the simplest ratio that is within two standard errors of it. That earns
/// nothing, since so many ratios lie close together.
Tree with_ratios_for_exponents(Tree tree, const Context& context) {
    for (Index i = 0; i < tree.expression.size(); ++i) {
        for (int denominator = 3;
             denominator <= kLargestDenominator && tree.expression.is_exponent(i) &&
             tree.expression.nodes[i].is_parameter() && !context.budget.expired();
             ++denominator) {
            const double value = tree.expression.nodes[i].value;
            const long numerator = std::lround(value * denominator);
            if (std::abs(value) > kUsualPower || std::gcd(numerator, long{denominator}) != 1) {
                continue;
            }
            Tree trial = tree;
            trial.expression.nodes[i] = {Op::Constant, 0, real(numerator) / denominator, true};
            fit(trial, kUsualFit, context, Precision::Full);
            judge(trial, context);
            if (trial.is_usable() && trial.safe == tree.safe &&
                trial.misfit < tree.misfit + kWorthOfRoundness) {
                trial.score = tree.score;
                tree = std::move(trial);
            }
        }
    }
    return tree;
}

/// A person writes x^(2/3), not x^0.6667.
Expression with_thirds_spelled_out(Expression expression, const Context& context) {
    for (Index i = expression.size() - 1; i >= 0; --i) {
        const Node& node = expression.nodes[i];
        const long sixths =
            node.fixed && std::abs(node.value) <= kUsualPower ? std::lround(6.0 * node.value) : 0;
        if (!expression.is_exponent(i) || sixths % 3 == 0 || real(sixths) / 6.0 != node.value) {
            continue;
        }
        const double common = sixths % 2 == 0 ? 2.0 : 1.0;
        const Expression ratio = apply(Op::Div, Expression::fixed(real(sixths) / common),
                                       Expression::fixed(6.0 / common));
        if (Expression spelled = expression.replaced(i, ratio); context.allows({spelled}, false)) {
            expression = std::move(spelled);
        }
    }
    return expression;
}

/// A person writes 4·π, not 12.566.
Expression with_pi_spelled_out(Expression expression, const Context& context) {
    for (Index i = expression.size() - 1; i >= 0; --i) {
        const Node& node = expression.nodes[i];
        const auto multiple = node.op == Op::Constant ? multiple_of_pi(node.value) : std::nullopt;
        if (!multiple) {
            continue;
        }
        Expression pi = Expression::fixed(kPi);
        pi = std::abs(multiple->power) == 2 ? apply(Op::Square, pi) : pi;
        if (multiple->ratio != 1.0 || multiple->power < 0) {
            pi = apply(multiple->power > 0 ? Op::Mul : Op::Div, Expression::fixed(multiple->ratio),
                       pi);
        }
        if (Expression spelled = expression.replaced(i, pi); context.allows({spelled}, false)) {
            expression = std::move(spelled);
        }
    }
    return expression;
}

}  // namespace

Tree counted_from_origins(Tree tree, const Context& context) {
    if (auto counted = about_origins(tree.expression, context.data().box);
        counted && context.allows({*counted}, tree.safe)) {
        tree.expression = std::move(*counted);
    }
    return tree;
}

Tree as_a_person_writes(Tree tree, const Context& context) {
    tree = in_shortest_form(std::move(tree), context);
    if (context.loss().is_exact(tree.loss)) {
        tree.expression = with_pi_spelled_out(tree.expression, context);
    } else {
        tree = with_ratios_for_exponents(std::move(tree), context);
    }
    tree.expression = with_thirds_spelled_out(tree.expression, context);
    return counted_from_origins(std::move(tree), context);
}

}  // namespace cfr
