#include "trees/tree_polish.hpp"

#include "expression/break_forms.hpp"
#include "expression/interval.hpp"
#include "expression/regroup.hpp"
#include "expression/roundness.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

/// The simple number that a constant may stand for. With noise it must also save nodes or be an
/// exponent: a measured 1.99 is not ours to round.
std::optional<double> round_candidate(const Expression& expression, Index node, bool exact) {
    const double value = expression.nodes[node].value;
    if (exact) {
        return round_value(value);
    }
    const double half = 0.5 * std::round(2.0 * value);
    if (expression.is_exponent(node)) {
        return std::abs(value - half) < kNearHalfExponent ? std::optional(half) : std::nullopt;
    }
    return std::abs(std::abs(value) - 1.0) < kNearOne ? std::optional(std::copysign(1.0, value))
                                                      : std::nullopt;
}

/// Whether a constant that the fit can't tell from 1 is likely to be 1, and not just so in these
/// units.
bool is_precise(const Tree& tree, const Context& context) {
    const double rows = real(context.problem.sample().count());
    return tree.variance < kLawlikeVariance &&
           (!context.problem.by_evidence || tree.variance < kPreciseVariance * rows);
}

/// A function that hardly bends often only makes up for the errors of the other constants, and a
/// steep one may stand for a step.
Tree in_plainest_functions(Tree tree, const Context& context) {
    const Box& box = context.data().box;
    std::vector<Expression> forms;
    if (tree.expression.size() <= kLargestRegrouped) {
        forms = other_break_forms(tree.expression, box);
    }
    if (Expression straight = straightened(tree.expression, box, kNearlyStraight);
        tree.variance < kLawlikeVariance && straight.size() != tree.expression.size()) {
        forms.push_back(std::move(straight));
    }
    for (const Expression& form : forms) {
        if (!context.budget.expired()) {
            tree = std::min(tree, fitted_and_judged(form, context).value_or(tree), scores_better);
        }
    }
    return tree;
}

/// Factors cancel only if their constants are equal to the last digit.
Expression without_rounding_errors(Expression expression) {
    for (auto node = expression.nodes.begin(); node != expression.nodes.end(); ++node) {
        if (!node->is_parameter()) {
            continue;
        }
        const auto twin = std::find_if(expression.nodes.begin(), node, [&](const Node& other) {
            return other.op == Op::Constant &&
                   std::abs(other.value - node->value) < kRoundingError * std::abs(other.value);
        });
        const double round = round_value(node->value).value_or(0.0);
        node->value = round != 0.0 ? round : twin->value;
    }
    return expression;
}

}  // namespace

std::vector<Tree> smaller_trees(Tree tree, const Context& context) {
    std::vector<Tree> smaller;
    while (!context.budget.expired()) {
        std::optional<Tree> next = without_weakest_constant(tree, true, context);
        if (!next) {
            break;
        }
        tree = std::move(*next);
        fit(tree, kUsualFit, context);
        judge(tree, context);
        smaller.push_back(tree);
    }
    return smaller;
}

Tree with_round_constants(Tree tree, const Context& context) {
    const auto refit = [&](Tree trial, double allowance, bool earns) {
        fit(trial, kFinalFit, context, Precision::Full);
        judge(trial, context);
        if (trial.score <= tree.score + allowance) {
            trial.score = earns ? std::min(trial.score, tree.score) : tree.score;
            tree = std::move(trial);
        }
    };
    refit(tree, 1e-6, true);
    const bool exact = context.loss().is_exact(tree.loss);
    const bool tells_ones = is_precise(tree, context);
    // Where a 1 earns nothing, the exponents go first, lest they be credited with it.
    for (const bool earns : {true, false}) {
        for (Index i = 0; i < tree.expression.size() && !context.budget.expired(); ++i) {
            const Node& node = tree.expression.nodes[i];
            // In a loose fit, an offset that is held at 1 saves no nodes and tells nothing.
            // Nor does one that is added to the whole, since its value depends on the units.
            const bool is_outermost = i + 1 == tree.expression.size() ||
                                      tree.expression.parent_of(i) + 1 == tree.expression.size();
            const bool is_exponent = tree.expression.is_exponent(i);
            const bool pays = exact || (tree.variance < kLawlikeVariance && !is_outermost) ||
                              is_exponent || tree.expression.product_around(i) != i;
            // In a precise fit a constant that is far from 1 can become 1 only by bending the
            // others.
            const bool is_forced = tells_ones && !exact && !is_exponent &&
                                   std::abs(std::abs(node.value) - 1.0) > kNearUnitCoefficient;
            if (const auto value = node.is_parameter() && pays && !is_forced &&
                                           earns == (tells_ones || is_exponent)
                                       ? round_candidate(tree.expression, i, exact)
                                       : std::nullopt) {
                Tree trial = tree;
                trial.expression.nodes[i] = {Op::Constant, 0, *value, true};
                refit(std::move(trial), kWorthOfRoundness, earns);
            }
        }
    }
    return tree;
}

Tree without_spare_constants(Tree tree, const Context& context) {
    for (Index i = 0; i < tree.expression.size() && !context.budget.expired(); ++i) {
        for (const double plain : {0.0, 1.0}) {
            if (!tree.expression.nodes[i].is_parameter()) {
                break;
            }
            Tree trial = tree;
            trial.expression.nodes[i] = {Op::Constant, 0, plain, true};
            trial.variance = 1.0;
            fit(trial, kFinalFit, context, Precision::Full);
            judge(trial, context);
            if (trial.score < tree.score) {
                tree = std::move(trial);
            }
        }
    }
    return tree;
}

Tree in_shortest_form(Tree tree, const Context& context) {
    tree = in_plainest_functions(std::move(tree), context);
    if (tree.variance < kLawlikeVariance && tree.expression.size() <= kLargestRegrouped &&
        !tree.is_standard && !context.budget.expired()) {
        Tree trial = tree;
        trial.expression = regrouped(
            context.loss().is_exact(tree.loss) ? without_rounding_errors(tree.expression)
                                               : tree.expression,
            context.language(), context.data().box,
            [&](const Expression& each) { return context.allows({each}, true, Rigour::Search); });
        context.effort.spend(300.0 * square(real(tree.expression.size())));
        if (trial.expression.size() != tree.expression.size()) {
            fit(trial, kBriefFit, context, Precision::Full);
            judge(trial, context);
            if (trial.score < tree.score) {
                tree = std::move(trial);
            }
        }
    }
    // A loose fit can't tell 1 from its neighbours, so rounding earns it nothing.
    double least_score = tree.variance < kLawlikeVariance ? -kInfinity : tree.score;
    // Outside its canonical form, or around div0, a tree can have constants that only make up for
    // each other.
    if (tree.variance < kLawlikeVariance &&
        (tree.expression.count(Op::Div0) > 0 ||
         !context.language().allows_but_for_size(
             simplify(tree.expression, context.language(), Purpose::Fitting).expression))) {
        tree = without_spare_constants(std::move(tree), context);
    }
    tree = with_round_constants(std::move(tree), context);
    tree.score = std::max(tree.score, least_score);
    least_score = is_precise(tree, context) ? least_score : tree.score;
    std::optional<Tree> printed = make_tree(tree.expression, context, Purpose::Printing);
    if (!printed || printed->expression.size() > tree.expression.size() ||
        !context.allows({printed->expression}, tree.safe)) {
        return tree;
    }
    // Simplifying forgets which constants have been fixed.
    const bool exact = context.loss().is_exact(tree.loss);
    for (Index i = 0; i < printed->expression.size(); ++i) {
        Node& node = printed->expression.nodes[i];
        node.fixed = node.op == Op::Constant &&
                     (node.fixed || round_candidate(printed->expression, i, exact) == node.value);
    }
    printed->variance = tree.variance;
    printed->estimate = tree.estimate;
    printed->is_standard = tree.is_standard && printed->expression.count(Op::Constant) >=
                                                   tree.expression.count(Op::Constant);
    judge(*printed, context, Rigour::Thorough);
    printed->score = std::clamp(printed->score, least_score, tree.score);
    printed->shape = tree.shape;
    return printed->loss < kInfinity ? std::move(*printed) : std::move(tree);
}

}  // namespace cfr
