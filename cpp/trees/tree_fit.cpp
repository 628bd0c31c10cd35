#include "trees/tree_fit.hpp"

#include <algorithm>
#include <cmath>

#include "expression/interval.hpp"
#include "expression/waves.hpp"
#include "fit/evidence.hpp"
#include "trees/description_length.hpp"
#include "trees/prices.hpp"

namespace cfr {
namespace {

constexpr double kSingleDownTo = 1e-8;  // The variance below which its rounding would show
constexpr double kRunawayPhase = 1e4;   // A fit that has moved one so far has fitted its rounding.
constexpr double kLongestSweep = 1e4;   // In radians, unless there are rows enough for more turns

TreeCurveOptions curve_options(const Tree& tree, const Bench& bench, Precision precision) {
    const Scaling& scaling = bench.task.data.scaling;
    const bool projected = precision == Precision::Projected;
    const bool single =
        bench.task.fits_single_precision &&
        (projected || (precision == Precision::Fast && tree.variance > kSingleDownTo));
    return {single, precision != Precision::Plain, scaling.target_centre, scaling.target_scale,
            projected ? &bench.rows.objective : nullptr};
}

double price_of_wildness(const Tree& tree, const Vector& parameters, const Bench& bench) {
    TreeCurve curve(tree.expression, bench.task.options.tables->outskirts,
                    curve_options(tree, bench, Precision::Fast));
    Array prediction;
    curve.predict(parameters, prediction);
    return wildness_price(tree, prediction, parameters.size(), bench);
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
WaveExtent waves_of(const Tree& tree, const Bench& bench) {
    const WaveExtent bound = wave_extent(tree.expression, bench.task.data.box);
    if (suits_single_precision(bound) && is_resolved(bound, bench.task.data)) {
        return bound;
    }
    bench.effort.work += 3.0 * real(bench.rows.count() * tree.expression.size());
    return wave_extent(tree.expression, bench.rows.input_view());
}

double price_of_pole(const Tree& tree, const Bench& bench) {
    TreeFitting fitting(tree, bench, Precision::Full);
    return fitting.problem.price_of_pole(fitting.problem.at(fitting.start));
}

std::optional<double> left_out_spread(LeastSquares& problem, const Point& point,
                                      const Objective& objective) {
    const Array left_out = problem.left_out_predictions(point);
    if (left_out.size() == 0) {
        return std::nullopt;
    }
    // Constants that all but cancel, as in c/x - d far from 0, hide their leverage in the rounding.
    const double least_growth =
        average_left_out_growth(real(point.parameters.size()), real(objective.rows()));
    return std::max(objective.spread(left_out), objective.spread(point.prediction, least_growth));
}

}  // namespace

TreeFitting::TreeFitting(const Tree& tree, const Bench& bench, Precision precision, double softness)
    : curve(tree.expression, bench.rows.table, curve_options(tree, bench, precision)),
      problem(curve, bench.rows.objective, bench.effort, softness),
      start(curve.program().read(tree.expression)) {
    bench.effort.work += 1'500.0;
}

std::optional<Tree> make_tree(const Expression& expression, const Bench& bench, Purpose purpose) {
    bench.effort.work += 120.0 * real(expression.size());
    Canonical canonical = simplify(expression, bench.language(), purpose);
    if (bench.language().allows_but_for_size(canonical.expression)) {
        return Tree{std::move(canonical.expression), canonical.shape};
    }
    if (bench.language().allows_but_for_size(expression)) {
        return Tree{purpose == Purpose::Printing
                        ? without_idle_constants(expression, bench.language())
                        : expression,
                    canonical.shape};
    }
    Expression shallow = within_depth(std::move(canonical.expression), bench.language().most_depth);
    if (bench.language().allows_but_for_size(shallow)) {
        return Tree{std::move(shallow), canonical.shape};
    }
    return std::nullopt;
}

Tree constant_tree(const Bench& bench) {
    const Scaling& scaling = bench.task.data.scaling;
    Tree tree{Expression::constant(scaling.target_centre +
                                   scaling.target_scale * bench.rows.objective.mean_target())};
    fit(tree, 5, 1e-3, bench, Precision::Full);
    assess(tree, bench);
    return tree;
}

void fit(Tree& tree, int iterations, double tolerance, const Bench& bench, Precision precision,
         double softness) {
    const bool was_single = curve_options(tree, bench, precision).single;
    TreeFitting fitting(tree, bench, precision, softness);
    const double damping = std::clamp(5e-3 * tree.variance, 1e-10, 1e-3);
    const Point point = levenberg_marquardt(fitting.problem, fitting.start,
                                            {iterations, tolerance, damping}, bench.budget)
                            .point;
    const double rows = real(bench.rows.count());
    const Objective& objective = bench.rows.objective;
    const Index count = point.parameters.size();
    tree.estimate = kInfinity;
    if (!(point.sum_of_squares < kInfinity)) {
        return;
    }
    fitting.curve.program().write(point.parameters, tree.expression);
    tree.vouched_for = false;
    tree.variance = point.sum_of_squares / rows;
    if (reduce_phases(tree.expression, bench.task.data.box) > kRunawayPhase && iterations > 0) {
        fit(tree, iterations / 2, tolerance, bench, precision, softness);
        return;
    }
    if (was_single && precision == Precision::Fast && tree.variance <= kSingleDownTo) {
        fit(tree, 20, tolerance, bench, precision, softness);
        return;
    }
    const double spread = objective.spread(
        point.prediction, objective.is_akaike() ? 1.0 : average_left_out_growth(real(count), rows));
    tree.estimate = finite_or_infinite(score_of(tree, spread, count, bench));
}

void assess(Tree& tree, const Bench& bench) {
    tree.score = kInfinity;
    if (!bench.language().allows(tree.expression)) {
        return;
    }
    const WaveExtent waves = waves_of(tree, bench);
    if (!is_resolved(waves, bench.task.data)) {
        return;
    }
    const Precision precision = suits_single_precision(waves) ? Precision::Fast : Precision::Full;
    TreeFitting fitting(tree, bench, precision);
    const Point point = fitting.problem.at(fitting.start);
    const Objective& objective = bench.rows.objective;
    tree.loss = objective.loss(point.prediction);
    const bool by_length = bench.task.options.by_description_length && !objective.is_akaike();
    if (!(tree.loss < kInfinity)) {
        return;
    }
    const std::optional<double> spread = by_length || objective.is_akaike()
                                             ? objective.spread(point.prediction)
                                             : left_out_spread(fitting.problem, point, objective);
    if (!spread) {
        return;
    }
    tree.safe = tree.vouched_for ||
                certify(tree.expression, bench.task.data.box, kBoxesInSearch).poles == Poles::None;
    bench.effort.work += real(tree.expression.size()) * (tree.safe ? 60.0 : 30.0 * kBoxesInSearch);
    const double risk =
        objective.is_exact(*spread) ? 0.0 : price_of_wildness(tree, point.parameters, bench);
    const double merit = by_length ? 2.0 * description_length(tree, bench).total()
                                   : score_of(tree, *spread, point.parameters.size(), bench);
    tree.score = finite_or_infinite(merit + (tree.safe ? risk : price_of_pole(tree, bench)));
}

bool has_sound_waves(const Tree& tree, const Bench& bench) {
    return is_resolved(waves_of(tree, bench), bench.task.data);
}

Expression weighed(const Expression& sum, const Bench& bench) {
    Tree tree{sum + 0.0};
    fit(tree, 0, 0.0, bench, Precision::Projected);
    return std::move(tree.expression);
}

double loss_of(const Tree& tree, const Bench& bench) {
    TreeFitting fitting(tree, bench, Precision::Full);
    return bench.rows.objective.loss(fitting.problem.at(fitting.start).prediction);
}

Array values_of(const Expression& expression, const Bench& bench) {
    TreeCurve curve(expression, bench.rows.table, {bench.task.fits_single_precision});
    Array values;
    curve.predict(curve.program().read(expression), values);
    bench.effort += {1, real(values.size()) * curve.row_work() + 700.0};
    return values;
}

}  // namespace cfr
