#include "trees/tree_polish.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "expression/interval.hpp"
#include "fit/nelder_mead.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr double kWorthOfRoundness = 2.0;  // In the units of a score
constexpr Index kMostRefitCells = 1'000'000;

Index refit_rows(const TreeTask& task) {
    return std::min(task.data.rows(),
                    std::max(task.sample.count(), kMostRefitCells / (task.data.inputs.cols() + 1)));
}

/// The simple number that a constant may stand for. With noise only ±1 is tried, which saves nodes.
std::optional<double> round_value(double value, bool exact) {
    if (std::abs(std::abs(value) - 1.0) < (exact ? 1e-6 : 0.05)) {
        return std::copysign(1.0, value);
    }
    if (!exact || value == 0.0) {
        return std::nullopt;
    }
    if (std::abs(value) < 1e-9) {
        return 0.0;
    }
    for (int denominator = 1; denominator <= 12; ++denominator) {
        if (const double ratio = std::round(value * denominator) / denominator;
            std::abs(ratio / value - 1.0) < 1e-9) {
            return ratio;
        }
    }
    const double unit = std::pow(10.0, std::floor(std::log10(std::abs(value))) - 5.0);
    const double digits = std::round(value / unit);
    const double decimal = unit < 1.0 ? digits / std::round(1.0 / unit) : digits * unit;
    return std::abs(decimal / value - 1.0) < 1e-8 ? std::optional(decimal) : std::nullopt;
}

}  // namespace

std::vector<Tree> smaller_trees(Tree tree, const Bench& bench) {
    std::vector<Tree> smaller;
    while (!bench.budget.expired()) {
        std::optional<Tree> next = pruned(tree, true, bench);
        if (!next) {
            break;
        }
        tree = std::move(*next);
        fit(tree, 10, 0.1, bench);
        assess(tree, bench);
        smaller.push_back(tree);
    }
    return smaller;
}

Tree tidied(Tree tree, const Bench& bench) {
    const auto refit = [&](Tree trial, double allowance) {
        fit(trial, 30, 1e-3, bench, Precision::Full);
        assess(trial, bench);
        if (trial.score <= tree.score + allowance) {
            trial.score = std::min(trial.score, tree.score);
            tree = std::move(trial);
        }
    };
    refit(tree, 1e-6);
    const bool exact = bench.rows.objective.is_exact_loss(tree.loss);
    for (Index i = 0; i < tree.expression.size() && !bench.budget.expired(); ++i) {
        const Node& node = tree.expression.nodes[i];
        if (const auto value =
                node.is_parameter() ? round_value(node.value, exact) : std::nullopt) {
            Tree trial = tree;
            trial.expression.nodes[i] = {Op::Constant, 0, *value, true};
            refit(std::move(trial), kWorthOfRoundness);
        }
    }
    // The score stays, since the search did fit the constants that printing leaves out.
    const std::optional<Tree> printed = make_tree(tree.expression, bench, Purpose::Printing);
    if (printed && printed->expression.size() <= tree.expression.size() &&
        (!tree.safe ||
         certify(printed->expression, bench.task.data.box, 1'000).poles == Poles::None)) {
        tree.expression = printed->expression;
    }
    return tree;
}

Tree refitted(Tree tree, const Bench& bench) {
    const TreeTask& task = bench.task;
    std::optional<TreeRows> more;
    if (refit_rows(task) > task.sample.count() && !bench.budget.expired()) {
        more.emplace(task.data, *task.options.objective,
                     task.data.at_most(refit_rows(task), bench.random));
    }
    const Bench wide = more ? bench.on(*more) : bench;
    const Objective& objective = wide.rows.objective;
    double lowest = loss_of(tree, wide);
    const auto attempt = [&](const auto& change) {
        Tree trial = tree;
        change(trial);
        const double loss = loss_of(trial, wide);
        if (loss < lowest &&
            (!tree.safe || certify(trial.expression, task.data.box, 1'000).poles == Poles::None)) {
            tree = std::move(trial);
            lowest = loss;
        }
    };
    if (objective.is_exact_loss(lowest)) {
        return tree;
    }
    for (int round = 0; more && round < 2; ++round) {
        attempt([&](Tree& trial) { fit(trial, 3, 0.1, wide, Precision::Full); });
    }
    if (!objective.is_sum_of_squares()) {
        for (const double softness : {0.05, 0.005}) {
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
                    return objective.loss(prediction);
                },
                moves, {3, 300, 50, 0.2}, bench.budget);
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
