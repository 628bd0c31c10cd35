#include "trees/tree_fit.hpp"

#include <algorithm>
#include <cmath>

#include "eval/waves.hpp"
#include "expression/interval.hpp"
#include "fit/evidence.hpp"
#include "trees/description_length.hpp"
#include "trees/prices.hpp"

namespace cfr {
namespace {

constexpr double kSingleDownTo = 1e-8;  // The variance below which its rounding would show
constexpr double kRunawayPhase = 1e4;   // A fit that has moved one so far has fitted its rounding.
constexpr double kLongestSweep = 1e4;   // In radians, unless there are rows enough for more turns

TreeCurveOptions curve_options(const Tree& tree, const Context& context, Precision precision) {
    const Scaling& scaling = context.task.data.scaling;
    const bool projected = precision == Precision::Projected;
    const bool single =
        context.task.fits_single_precision &&
        (projected || (precision == Precision::Fast && tree.variance > kSingleDownTo));
    return {single, precision != Precision::Plain, scaling.target_centre, scaling.target_scale,
            projected ? &context.rows.loss : nullptr};
}

double price_of_wildness(const Tree& tree, const Vector& parameters, const Context& context) {
    TreeCurve curve(tree.expression, context.task.options.tables->outskirts,
                    curve_options(tree, context, Precision::Fast));
    Array prediction;
    curve.predict(parameters, prediction);
    return wildness_price(tree, prediction, parameters.size(), context);
}

/// A wave with far more turns than there are rows is a source of random numbers, and no model.
bool is_resolved(const WaveExtent& waves, const Data& data) {
    return waves.keeps_digits() &&
           waves.sweep <= std::max(kLongestSweep, 2.0 * kPi * real(data.rows()));
}

bool suits_single_precision(const WaveExtent& waves) {
    return waves.keeps_digits(std::numeric_limits<float>::epsilon());
}

/// Intervals settle nearly every case. The rows are asked only if those leave a doubt.
WaveExtent waves_of(const Tree& tree, const Context& context) {
    const WaveExtent bound = wave_extent(tree.expression, context.task.data.box);
    if (suits_single_precision(bound) && is_resolved(bound, context.task.data)) {
        return bound;
    }
    context.effort.work += 3.0 * real(context.rows.count() * tree.expression.size());
    return wave_extent(tree.expression, context.rows.input_view());
}

double price_of_pole(const Tree& tree, const Context& context) {
    TreeFitting fitting(tree, context, Precision::Full);
    return fitting.problem.price_of_pole(fitting.problem.at(fitting.start));
}

std::optional<double> left_out_spread(LeastSquares& problem, const Point& point, const Loss& loss) {
    const Array left_out = problem.left_out_predictions(point);
    if (left_out.size() == 0) {
        return std::nullopt;
    }
    // Constants that all but cancel, as in c/x - d far from 0, hide their leverage in the rounding.
    const double least_growth =
        average_left_out_growth(real(point.parameters.size()), real(loss.rows()));
    return std::max(loss.relative_variance(left_out),
                    loss.relative_variance(point.prediction, least_growth));
}

}  // namespace

TreeFitting::TreeFitting(const Tree& tree, const Context& context, Precision precision,
                         double softness)
    : curve(tree.expression, context.rows.table, curve_options(tree, context, precision)),
      problem(curve, context.rows.loss, context.effort, softness),
      start(curve.program().read(tree.expression)) {
    context.effort.work += 1'500.0;
}

std::optional<Tree> make_tree(const Expression& expression, const Context& context,
                              Purpose purpose) {
    context.effort.work += 120.0 * real(expression.size());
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
    const Scaling& scaling = context.task.data.scaling;
    Tree tree{Expression::constant(scaling.target_centre +
                                   scaling.target_scale * context.rows.loss.best_constant())};
    fit(tree, 5, 1e-3, context, Precision::Full);
    assess(tree, context);
    return tree;
}

void fit(Tree& tree, int iterations, double tolerance, const Context& context, Precision precision,
         double softness) {
    const bool was_single = curve_options(tree, context, precision).single;
    TreeFitting fitting(tree, context, precision, softness);
    const double damping = std::clamp(5e-3 * tree.variance, 1e-10, 1e-3);
    const Point point = levenberg_marquardt(fitting.problem, fitting.start,
                                            {iterations, tolerance, damping}, context.budget)
                            .point;
    const double rows = real(context.rows.count());
    const Loss& loss = context.rows.loss;
    const Index count = point.parameters.size();
    tree.estimate = kInfinity;
    if (!(point.sum_of_squares < kInfinity)) {
        return;
    }
    fitting.curve.program().write(point.parameters, tree.expression);
    tree.vouched_for = false;
    tree.variance = point.sum_of_squares / rows;
    if (reduce_phases(tree.expression, context.task.data.box) > kRunawayPhase && iterations > 0) {
        fit(tree, iterations / 2, tolerance, context, precision, softness);
        return;
    }
    if (was_single && precision == Precision::Fast && tree.variance <= kSingleDownTo) {
        fit(tree, 20, tolerance, context, precision, softness);
        return;
    }
    const double spread = loss.relative_variance(
        point.prediction,
        loss.traits().is_akaike ? 1.0 : average_left_out_growth(real(count), rows));
    tree.estimate = finite_or_infinite(score_of(tree, spread, count, context));
}

void assess(Tree& tree, const Context& context) {
    tree.score = kInfinity;
    if (!context.language().allows(tree.expression)) {
        return;
    }
    const WaveExtent waves = waves_of(tree, context);
    if (!is_resolved(waves, context.task.data)) {
        return;
    }
    const Precision precision = suits_single_precision(waves) ? Precision::Fast : Precision::Full;
    TreeFitting fitting(tree, context, precision);
    const Point point = fitting.problem.at(fitting.start);
    const Loss& loss = context.rows.loss;
    tree.loss = loss(point.prediction);
    const bool by_length = context.task.options.by_description_length && !loss.traits().is_akaike;
    if (!(tree.loss < kInfinity)) {
        return;
    }
    const std::optional<double> spread = by_length || loss.traits().is_akaike
                                             ? loss.relative_variance(point.prediction)
                                             : left_out_spread(fitting.problem, point, loss);
    if (!spread) {
        return;
    }
    tree.safe =
        tree.vouched_for ||
        certify(tree.expression, context.task.data.box, kBoxesInSearch).verdict == Verdict::Holds;
    context.effort.work +=
        real(tree.expression.size()) * (tree.safe ? 60.0 : 30.0 * kBoxesInSearch);
    const double risk =
        loss.is_exact_variance(*spread) ? 0.0 : price_of_wildness(tree, point.parameters, context);
    const double merit = by_length ? 2.0 * description_length(tree, context).total()
                                   : score_of(tree, *spread, point.parameters.size(), context);
    tree.score = finite_or_infinite(merit + (tree.safe ? risk : price_of_pole(tree, context)));
}

bool has_sound_waves(const Tree& tree, const Context& context) {
    return is_resolved(waves_of(tree, context), context.task.data);
}

Expression with_fitted_weights(const Expression& sum, const Context& context) {
    Tree tree{sum + 0.0};
    fit(tree, 0, 0.0, context, Precision::Projected);
    return std::move(tree.expression);
}

double loss_of(const Tree& tree, const Context& context) {
    TreeFitting fitting(tree, context, Precision::Full);
    return context.rows.loss(fitting.problem.at(fitting.start).prediction);
}

Array values_of(const Expression& expression, const Context& context) {
    TreeCurve curve(expression, context.rows.table, {context.task.fits_single_precision});
    Array values;
    curve.predict(curve.program().read(expression), values);
    context.effort += {1, real(values.size()) * curve.row_work() + 700.0};
    return values;
}

}  // namespace cfr
