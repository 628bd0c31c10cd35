#include "trees/tree_polish.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "eval/waves.hpp"
#include "expression/interval.hpp"
#include "expression/regroup.hpp"
#include "expression/roundness.hpp"
#include "fit/nelder_mead.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr double kWorthOfRoundness = 4.0;  // In the units of a score
constexpr Index kLargestRegrouped = 45;
constexpr Index kMostRefitCells = 1'000'000;

Index refit_rows(const TreeTask& task) {
    return std::min(task.data.rows(),
                    std::max(task.sample.count(), kMostRefitCells / (task.data.inputs.cols() + 1)));
}

/// The simple number that a constant may stand for. With noise it must also save nodes or be an
/// exponent: a measured 1.99 is not ours to round.
std::optional<double> round_candidate(const Expression& expression, Index node, bool exact) {
    const double value = expression.nodes[node].value;
    if (exact) {
        return round_value(value);
    }
    const double half = 0.5 * std::round(2.0 * value);
    if (expression.is_exponent(node)) {
        return std::abs(value - half) < 0.2 ? std::optional(half) : std::nullopt;
    }
    return std::abs(std::abs(value) - 1.0) < 0.25 ? std::optional(std::copysign(1.0, value))
                                                  : std::nullopt;
}

/// A person writes 4·π, not 12.566.
Expression with_pi_spelled_out(Expression expression, const Language& language) {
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
        if (Expression spelled = expression.replaced(i, pi); language.allows(spelled)) {
            expression = std::move(spelled);
        }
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
        fit(tree, 10, 0.1, context);
        assess(tree, context);
        smaller.push_back(tree);
    }
    return smaller;
}

Tree with_round_constants(Tree tree, const Context& context) {
    const auto refit = [&](Tree trial, double allowance) {
        fit(trial, 30, 1e-3, context, Precision::Full);
        assess(trial, context);
        if (trial.score <= tree.score + allowance) {
            trial.score = std::min(trial.score, tree.score);
            tree = std::move(trial);
        }
    };
    refit(tree, 1e-6);
    const bool exact = context.rows.loss.is_exact(tree.loss);
    for (Index i = 0; i < tree.expression.size() && !context.budget.expired(); ++i) {
        const Node& node = tree.expression.nodes[i];
        // In a loose fit, an offset that is held at 1 saves no nodes and tells nothing.
        const bool pays = tree.variance < kLawlikeVariance || tree.expression.is_exponent(i) ||
                          tree.expression.product_around(i) != i;
        if (const auto value = node.is_parameter() && pays
                                   ? round_candidate(tree.expression, i, exact)
                                   : std::nullopt) {
            Tree trial = tree;
            trial.expression.nodes[i] = {Op::Constant, 0, *value, true};
            refit(std::move(trial), kWorthOfRoundness);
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
            fit(trial, 60, 1e-3, context, Precision::Full);
            assess(trial, context);
            if (trial.score < tree.score) {
                tree = std::move(trial);
            }
        }
    }
    return tree;
}

Tree in_shortest_form(Tree tree, const Context& context) {
    if (tree.variance < kLawlikeVariance && tree.expression.size() <= kLargestRegrouped &&
        !context.budget.expired()) {
        Tree trial = tree;
        trial.expression = regrouped(tree.expression, context.language(), context.task.data.box);
        context.effort.work += 300.0 * square(real(tree.expression.size()));
        if (trial.expression.size() != tree.expression.size()) {
            fit(trial, 3, 0.1, context, Precision::Full);
            assess(trial, context);
            if (trial.score < tree.score) {
                tree = std::move(trial);
            }
        }
    }
    // A loose fit can't tell 1 from its neighbours, so rounding earns it nothing.
    const double least_score = tree.variance < kLawlikeVariance ? -kInfinity : tree.score;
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
    std::optional<Tree> printed = make_tree(tree.expression, context, Purpose::Printing);
    if (!printed || printed->expression.size() > tree.expression.size() ||
        (tree.safe &&
         certify(printed->expression, context.task.data.box, 1'000).verdict != Verdict::Holds)) {
        return tree;
    }
    // Simplifying forgets which constants have been fixed.
    for (Index i = 0; i < printed->expression.size(); ++i) {
        Node& node = printed->expression.nodes[i];
        node.fixed = node.op == Op::Constant &&
                     (node.fixed || round_candidate(printed->expression, i, false) == node.value);
    }
    printed->variance = tree.variance;
    printed->estimate = tree.estimate;
    assess(*printed, context);
    printed->score = std::clamp(printed->score, least_score, tree.score);
    printed->shape = tree.shape;
    return printed->loss < kInfinity ? std::move(*printed) : std::move(tree);
}

Tree as_a_person_writes(Tree tree, const Context& context) {
    tree = in_shortest_form(std::move(tree), context);
    if (context.rows.loss.is_exact(tree.loss)) {
        tree.expression = with_pi_spelled_out(tree.expression, context.language());
    }
    return tree;
}

Tree refitted(Tree tree, const Context& context) {
    const TreeTask& task = context.task;
    std::optional<TreeRows> more;
    if (refit_rows(task) > task.sample.count() && !context.budget.expired()) {
        more.emplace(task.data, *task.options.objective,
                     task.data.at_most(refit_rows(task), context.random));
    }
    const Context wide = more ? context.on(*more) : context;
    const Loss& loss = wide.rows.loss;
    double lowest = loss_of(tree, wide);
    const auto attempt = [&](const auto& change) {
        Tree trial = tree;
        change(trial);
        reduce_phases(trial.expression, task.data.box);
        const double loss = loss_of(trial, wide);
        if (loss < lowest && has_sound_waves(trial, context) &&
            (!tree.safe ||
             certify(trial.expression, task.data.box, 1'000).verdict == Verdict::Holds)) {
            tree = std::move(trial);
            tree.fitted_rows = more ? more->count() : 0;
            lowest = loss;
        }
    };
    if (loss.is_exact(lowest)) {
        return tree;
    }
    for (int round = 0; more && round < 2; ++round) {
        attempt([&](Tree& trial) { fit(trial, 3, 0.1, wide, Precision::Full); });
    }
    if (!loss.traits().is_sum_of_squares) {
        for (const double softness : LeastSquares::kFinalSoftnesses) {
            attempt([&](Tree& trial) { fit(trial, 20, 1e-3, wide, Precision::Full, softness); });
        }
        attempt([&](Tree& trial) {
            // In steps that each move the predictions by about the size of the errors.
            TreeFitting fitting(trial, wide, Precision::Full);
            const Point point = fitting.problem.at(fitting.start);
            const Vector steps = (point.sum_of_squares /
                                  damping_metric(fitting.problem.linearise(point), 0.0).array())
                                     .sqrt()
                                     .min(1e100);
            Array prediction;
            Vector moves = Vector::Zero(steps.size());
            nelder_mead(
                [&](const Vector& at) {
                    fitting.curve.predict(fitting.start + at.cwiseProduct(steps), prediction);
                    return loss(prediction);
                },
                moves, {3, 300, 50, 0.2}, context.budget);
            fitting.curve.program().write(fitting.start + moves.cwiseProduct(steps),
                                          trial.expression);
        });
    }
    return tree;
}

double tree_polishing_work(Index size, const TreeTask& task) {
    const double iteration = 0.002 * square(real(size)) + 0.4 * real(size);
    const Index more = refit_rows(task) > task.sample.count() ? refit_rows(task) : 0;
    return iteration * real(8 * more + 200 * task.sample.count()) +
           20.0 * real(more * task.data.inputs.cols()) + 2e6;
}

}  // namespace cfr
