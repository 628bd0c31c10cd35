#include "trees/tree_fit.hpp"

#include "eval/waves.hpp"
#include "search/breaks.hpp"
#include "trees/prices.hpp"

namespace cfr {
namespace {

TreeCurveOptions curve_options(const Tree& tree, const Context& context, Precision precision) {
    const Scaling& scaling = context.data().scaling;
    const bool projected = precision == Precision::Projected;
    const bool single =
        (projected || (precision == Precision::Fast && tree.variance > kSingleDownTo)) &&
        context.problem.suits_single_precision(tree.expression);
    return {single, precision != Precision::Plain, scaling.target_centre, scaling.target_scale,
            projected ? &context.loss() : nullptr};
}

/// A constant within a step has no slope, and would make every fit singular.
Expression with_breaks_held(Expression expression) {
    const std::vector<bool> within = within_steps(expression);
    for (Index i = 0; i < expression.size(); ++i) {
        expression.nodes[i].fixed = expression.nodes[i].fixed || within[i];
    }
    return expression;
}

TreeCurve curve_of(const Tree& tree, const Context& context, Precision precision) {
    const TreeCurveOptions options = curve_options(tree, context, precision);
    if (tree.expression.count(Op::Step) == 0) {
        return {tree.expression, context.rows.table(), options};
    }
    return {with_breaks_held(tree.expression), context.rows.table(), options};
}

/// False if they are all in their best places already.
bool move_breaks(Expression& expression, const Context& context) {
    const std::vector<bool> within = within_steps(expression);
    bool has_moved = false;
    for (Index i = 0; i < expression.size(); ++i) {
        if (const auto value = within[i] && expression.nodes[i].is_parameter()
                                   ? moved_break(expression, {i}, context)
                                   : std::nullopt) {
            expression.nodes[i].value = *value;
            has_moved = true;
        }
    }
    return has_moved;
}

void descend(Tree& tree, const Thoroughness& thoroughness, const Context& context,
             Precision precision) {
    TreeCandidate candidate(tree, context, precision);
    const bool was_single = candidate.least_squares().curve().allows_single_precision();
    const Point point =
        candidate.descend(candidate.least_squares(), candidate.parameters(), thoroughness);
    tree.estimate = kInfinity;
    if (!(point.sum_of_squares < kInfinity)) {
        return;
    }
    candidate.assign(point.parameters);
    tree.variance = point.sum_of_squares / real(context.rows.count());
    if (candidate.phase_ran_away && thoroughness.iterations > 0) {
        descend(tree, {thoroughness.iterations / 2, thoroughness.tolerance}, context, precision);
    } else if (was_single && precision == Precision::Fast && tree.variance <= kSingleDownTo) {
        descend(tree, {kLongFit.iterations, thoroughness.tolerance}, context, precision);
    } else {
        tree.estimate = estimate(point.prediction, candidate.complexity(), context);
    }
}

}  // namespace

TreeFitting::TreeFitting(const Tree& tree, const Context& context, Precision precision)
    : curve(curve_of(tree, context, precision)),
      squares(curve, context.loss(), context.effort),
      start(curve.program().read(tree.expression)) {
    context.effort.spend(1'500.0);
}

void TreeCandidate::assign(const Vector& parameters) {
    fitting_.curve.program().write(parameters, tree_.expression);
    phase_ran_away = reduce_phases(tree_.expression, context_.data().box) > kRunawayPhase;
}

Point TreeCandidate::descend(LeastSquares& squares, Vector start,
                             const Thoroughness& thoroughness) {
    const double damping = std::clamp(kFirstDamping * tree_.variance, 1e-10, 1e-3);
    return levenberg_marquardt(squares, std::move(start), {thoroughness, damping}, context_.budget)
        .point;
}

Complexity TreeCandidate::complexity() const {
    Complexity complexity = whole_complexity(tree_.expression, context_);
    complexity.is_standard = tree_.is_standard;
    return complexity;
}

double TreeCandidate::extrapolation_penalty(Rigour rigour) {
    TreeCurve beyond(tree_.expression, context_.problem.extrapolation_points(),
                     curve_options(tree_, context_, Precision::Fast));
    return cfr::extrapolation_penalty(tree_, beyond, rigour, context_);
}

std::optional<Tree> make_tree(const Expression& expression, const Context& context,
                              Purpose purpose) {
    context.effort.spend(120.0 * real(expression.size()));
    Canonical canonical = simplify(expression, context.language(), purpose);
    if (context.language().allows_but_for_size(canonical.expression)) {
        return Tree{std::move(canonical.expression), canonical.shape};
    }
    if (context.language().allows_but_for_size(expression)) {
        return Tree{purpose == Purpose::Printing
                        ? without_idle_constants(expression, context.language())
                        : expression,
                    canonical.shape};
    }
    Expression shallow =
        within_depth(std::move(canonical.expression), context.language().most_depth);
    if (context.language().allows_but_for_size(shallow)) {
        return Tree{std::move(shallow), canonical.shape};
    }
    return std::nullopt;
}

Tree constant_tree(const Context& context) {
    const Scaling& scaling = context.data().scaling;
    Tree tree{Expression::constant(scaling.target_centre +
                                   scaling.target_scale * context.loss().best_constant())};
    fit(tree, kFinalFit, context, Precision::Full);
    judge(tree, context);
    return tree;
}

void fit(Tree& tree, const Thoroughness& thoroughness, const Context& context,
         Precision precision) {
    descend(tree, thoroughness, context, precision);
    const bool has_breaks = thoroughness.iterations > 0 && tree.expression.count(Op::Step) > 0;
    for (int round = 0; has_breaks && round < kBreakRounds && tree.estimate < kInfinity &&
                        move_breaks(tree.expression, context);
         ++round) {
        descend(tree, thoroughness, context, precision);
    }
}

void judge(Tree& tree, const Context& context, Rigour rigour) {
    const Criterion criterion = context.problem.prices.criterion;
    const bool is_quick =
        context.problem.refines() && wave_extent(tree.expression, context.data().box)
                                         .keeps_digits(std::numeric_limits<float>::epsilon());
    TreeCandidate candidate(tree, context,
                            criterion == Criterion::DescriptionLength ? Precision::Plain
                            : is_quick                                ? Precision::Fast
                                                                      : Precision::Full);
    static_cast<Judgement&>(tree) = judge(candidate, context, rigour);
}

Tree judged_as_it_is(const Expression& expression, const Context& context) {
    Tree tree(expression);
    fit(tree, kNoFit, context, Precision::Plain);
    judge(tree, context, Rigour::Thorough);
    return tree;
}

Tree as_standard_curve(const Expression& expression, const Context& context) {
    Tree tree(expression, simplify(expression, context.language(), Purpose::Fitting).shape);
    tree.is_standard = true;
    fit(tree, kLongFit, context);
    judge(tree, context);
    return tree;
}

Expression with_fitted_weights(const Expression& sum, const Context& context) {
    Tree tree{sum + 0.0};
    fit(tree, kNoFit, context, Precision::Projected);
    return std::move(tree.expression);
}

DescriptionLength description_length(Tree tree, const Context& context) {
    TreeCandidate candidate(tree, context, Precision::Plain);
    return description_length(candidate, candidate.least_squares().at(candidate.parameters()),
                              context.problem.prices);
}

double loss_of(const Tree& tree, const Context& context) {
    TreeFitting fitting(tree, context, Precision::Full);
    return context.loss()(fitting.squares.at(fitting.start).prediction);
}

Array values_of(const Expression& expression, const Context& context) {
    TreeCurve curve(expression, context.rows.table(),
                    {context.problem.suits_single_precision(expression)});
    Array values;
    curve.predict(curve.program().read(expression), values);
    context.effort.spend_on_pass(real(values.size()) * curve.row_work() + 700.0);
    return values;
}

}  // namespace cfr
