#include "trees/pruning.hpp"

#include "expression/interval.hpp"
#include "linalg/stepwise.hpp"
#include "trees/prices.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

/// In c·exp(p·x + q), q can make up for any change of c, so c would seem to be of no use, and
/// hide the constants that really are. This holds each such q.
Tree with_shifts_held(Tree tree) {
    Expression& expression = tree.expression;
    std::vector<Node>& nodes = expression.nodes;
    for (Index i = 0; i < expression.size(); ++i) {
        if (nodes[i].op != Op::Exp) {
            continue;
        }
        const Index root = expression.product_around(i);
        const Index first = expression.start_of(root);
        if (!nodes[first].is_parameter() || expression.product_around(first) != root) {
            continue;
        }
        for (Index sum = i - 1; nodes[sum].op == Op::Add || nodes[sum].op == Op::Sub;) {
            const Index left = expression.start_of(sum - 1) - 1;
            for (const Index operand : {sum - 1, left}) {
                nodes[operand].fixed = nodes[operand].fixed || nodes[operand].op == Op::Constant;
            }
            sum = left;
        }
    }
    return tree;
}

/// The tree without its coefficients near ±1, if that keeps its fit and brings it within the limit.
std::optional<Tree> without_unit_coefficients(const Tree& tree, const Context& context) {
    Expression expression = tree.expression;
    for (Node& node : expression.nodes) {
        if (node.is_parameter() && std::abs(std::abs(node.value) - 1.0) < kNearUnitCoefficient) {
            node.value = std::copysign(1.0, node.value);
        }
    }
    std::optional<Tree> bare = make_tree(expression, context, Purpose::Printing);
    if (!bare || !context.language().allows(bare->expression)) {
        return std::nullopt;
    }
    bare->variance = tree.variance;
    fit(*bare, kBriefFit, context);
    return bare->estimate < kInfinity && bare->variance < kLargestWorsening * tree.variance + 1e-9
               ? bare
               : std::nullopt;
}

}  // namespace

std::optional<Tree> without_weakest_constant(const Tree& tree, bool forced,
                                             const Context& context) {
    TreeFitting fitting(with_shifts_held(tree), context, Precision::Plain);
    const Point point = fitting.squares.at(fitting.start);
    const Index count = point.parameters.size();
    if (count == 0 || tree.expression.size() == 1 || !(point.sum_of_squares < kInfinity)) {
        return std::nullopt;
    }
    Matrix equations = fitting.squares.linearise(point);
    equations.diagonal().head(count) +=
        std::clamp(1e-5 * tree.variance, 1e-13, 1e-4) * damping_metric(equations, 0.0);
    Stepwise table(equations, point.parameters, count);
    // An exact fit has only rounding error to weigh a constant against, so it tries its weakest.
    const double variance = fitting.squares.variance(point, count);
    const bool exact =
        context.loss().is_exact_variance(context.loss().relative_variance(point.prediction));
    const Program& program = fitting.curve.program();
    Index weakest = -1;
    double lowest = forced || exact ? kInfinity : 1.0;
    for (Index i = 0; i < count; ++i) {
        const Expression lost =
            tree.expression.subtree(tree.expression.product_around(program.parameter_nodes[i]));
        const double saving =
            context.price_of(complexity_of(lost)) + 2.0 * real(lost.count(Op::Constant));
        if (const double worth = table.delta_rss(i) / (variance * saving); worth < lowest) {
            lowest = worth;
            weakest = i;
        }
    }
    if (weakest < 0) {
        return std::nullopt;
    }
    table.toggle(weakest);
    // The first-order move can be worse than none.
    Vector moved = table.solution();
    Vector cut = point.parameters;
    cut[weakest] = 0.0;
    const bool moves =
        fitting.squares.at(moved).sum_of_squares < fitting.squares.at(cut).sum_of_squares;
    Expression expression = tree.expression;
    program.write(moves ? moved : cut, expression);
    std::optional<Tree> smaller = make_tree(expression, context);
    if (!smaller || smaller->expression.size() >= tree.expression.size()) {
        return std::nullopt;
    }
    smaller->variance = tree.variance;
    return smaller;
}

void prune(Tree& tree, Index most_nodes, const Context& context) {
    // A factor such as x + 1000 has no constant that could go to 0.
    const Expression flat = flattened(tree.expression, context.data().box, kNearlyConstant);
    if (std::optional<Tree> smaller = flat.count(Op::Variable) < tree.expression.count(Op::Variable)
                                          ? make_tree(flat, context)
                                          : std::nullopt) {
        smaller->variance = tree.variance;
        fit(*smaller, kBriefFit, context);
        if (smaller->estimate < tree.estimate || tree.expression.size() > most_nodes) {
            tree = std::move(*smaller);
        }
    }
    for (int round = 0;
         round < kMostPrunings && tree.estimate < kInfinity && !context.budget.expired(); ++round) {
        const bool too_large = tree.expression.size() > most_nodes;
        const Index excess = tree.expression.size() - context.language().most_nodes;
        if (std::optional<Tree> bare =
                excess > 0 && excess <= kSpareCoefficientNodes && tree.variance < kLawlikeVariance
                    ? without_unit_coefficients(tree, context)
                    : std::nullopt) {
            tree = std::move(*bare);
            return;
        }
        std::optional<Tree> smaller = without_weakest_constant(tree, too_large, context);
        if (!smaller) {
            return;
        }
        fit(*smaller, kBriefFit, context);
        if (!too_large && !(smaller->estimate < tree.estimate)) {
            return;
        }
        tree = std::move(*smaller);
    }
}

std::optional<Tree> fitted_and_judged(const Expression& expression, const Context& context) {
    std::optional<Tree> tree = make_tree(expression, context);
    if (tree) {
        fit(*tree, kUsualFit, context);
        prune(*tree, context.language().most_nodes, context);
        judge(*tree, context);
    }
    return tree;
}

}  // namespace cfr
