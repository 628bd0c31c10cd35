#include "trees/tree_fit.hpp"

#include <algorithm>
#include <cmath>

#include "expression/interval.hpp"
#include "fit/evidence.hpp"
#include "trees/description_length.hpp"

namespace cfr {
namespace {

constexpr double kTameWithin = 0.5;  // Of the target's range, beyond it
constexpr double kWildnessPrice = 12.0;
constexpr double kLooseBounds = 100.0;
constexpr double kNodePrice = 1.6;
constexpr double kLeastGain = 0.0025;
constexpr double kFunctionPrice = 3.0;       // On top, for a node that bends; half if algebraic
constexpr double kNonlinearityPrice = 12.0;  // For the search having had its pick of so many
constexpr double kSingleDownTo = 1e-8;       // The variance below which its rounding would show
constexpr Index kBoxesInSearch = 32;

TreeCurveOptions curve_options(const Tree& tree, const Bench& bench, Precision precision) {
    const Scaling& scaling = bench.task.data.scaling;
    const bool projected = precision == Precision::Projected;
    const bool single =
        bench.task.fits_single_precision &&
        (projected || (precision == Precision::Fast && tree.variance > kSingleDownTo));
    return {single, precision != Precision::Plain, scaling.target_centre, scaling.target_scale,
            projected ? &bench.rows.objective : nullptr};
}

bool is_linear(const Expression& expression) {
    // The degree, with anything that is no polynomial as 2.
    return 1 >= fold<Index>(expression, [](const Node& node, Index a, Index b) -> Index {
               switch (node.op) {
                   case Op::Constant:
                       return 0;
                   case Op::Variable:
                       return 1;
                   case Op::Add:
                   case Op::Sub:
                   case Op::Neg:
                       return std::max(a, b);
                   default:
                       return node.op == Op::Mul ? a + b : 2;
               }
           });
}

double score_of(const Tree& tree, double spread, Index parameters, const Bench& bench) {
    if (const double rows = real(bench.rows.count()); bench.rows.objective.is_akaike()) {
        // Too many parameters for the correction: bad, but better than no model at all.
        return rows * std::log(spread) +
               std::min(akaike_penalty(real(parameters), rows), 1e6 * real(parameters));
    }
    // The closer the fit, the more digits each parameter has had to be tuned to.
    const double digits_price = std::clamp(-std::log(spread) - 2.0, 0.0, 12.0) * real(parameters);
    return misfit_score(spread, real(parameters), real(bench.rows.count())) + digits_price +
           complexity_price(tree.expression, bench.task) +
           (is_linear(tree.expression) ? 0.0 : kNonlinearityPrice);
}

/// How far a tree may soar between the rows, as exp(50·cos(x)) does, on a logarithmic scale. Its
/// bounds are often loose by a good deal, so that much is free.
double spike_height(const Tree& tree, double target_range, const Bench& bench) {
    const Interval bounds = enclose(tree.expression, bench.task.data.box);
    const double height =
        (bounds.high - bounds.low) / (target_range * bench.rows.objective.target_scale());
    return height > kLooseBounds && height < kInfinity ? std::log(height / kLooseBounds) : 0.0;
}

/// For having a pole, or straying far from the target's range, just beyond the rows.
double wildness_price(const Tree& tree, const Vector& parameters, const Bench& bench) {
    TreeCurve curve(tree.expression, bench.task.options.tables->outskirts,
                    curve_options(tree, bench, Precision::Fast));
    Array prediction;
    curve.predict(parameters, prediction);
    const auto target = bench.rows.objective.target().head(bench.rows.count());
    const double low = target.minCoeff();
    const double high = target.maxCoeff();
    const Array beyond =
        ((prediction - high).max(low - prediction) / (high - low + 1e-300) - kTameWithin).max(0.0);
    const bool defined =
        tree.vouched_for ||
        certify(tree.expression, bench.task.options.tables->margin, kBoxesInSearch / 4).poles ==
            Poles::None;
    const double worst =
        defined && prediction.allFinite() ? std::min(beyond.maxCoeff(), 10.0) : 100.0;
    // Laws do have poles, and a few constants that fit many rows closely can be trusted with one.
    const double doubt =
        tree.variance < kLawlikeVariance
            ? std::min(1.0, 20.0 * square(real(parameters.size())) / real(bench.rows.count()))
            : 1.0;
    return kWildnessPrice * doubt *
           (std::log1p(worst) + 0.25 * spike_height(tree, high - low, bench));
}

double price_of_pole(const Tree& tree, const Bench& bench) {
    TreeFitting fitting(tree, bench, Precision::Full);
    return fitting.problem.price_of_pole(fitting.problem.at(fitting.start));
}

}  // namespace

TreeFitting::TreeFitting(const Tree& tree, const Bench& bench, Precision precision, double softness)
    : curve(tree.expression, bench.rows.table, curve_options(tree, bench, precision)),
      problem(curve, bench.rows.objective, bench.effort, softness),
      start(curve.program().read(tree.expression)) {
    bench.effort.work += 1'500.0;
}

double complexity_price(const Expression& expression, const TreeTask& task) {
    const Index curved = expression.size() - expression.count(Op::Add) - expression.count(Op::Sub) -
                         expression.count(Op::Mul) - expression.count(Op::Variable) -
                         expression.count(Op::Constant);
    const Index algebraic =
        expression.count(Op::Div) + expression.count(Op::Square) + expression.count(Op::Sqrt);
    // However many rows there are, a node must lower the error by a share that a reader would
    // notice.
    const double node_price = kNodePrice + kLeastGain * real(task.sample.count());
    return node_price * real(expression.size()) +
           kFunctionPrice * (real(curved) - 0.5 * real(algebraic)) +
           std::log(real(length(task.inputs) + 1)) * real(expression.count(Op::Variable));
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
    TreeFitting fitting(tree, bench, Precision::Fast);
    const Point point = fitting.problem.at(fitting.start);
    const Objective& objective = bench.rows.objective;
    tree.loss = objective.loss(point.prediction);
    const bool by_length = bench.task.options.by_description_length && !objective.is_akaike();
    const Array left_out = tree.loss < kInfinity && !by_length && !objective.is_akaike()
                               ? fitting.problem.left_out_predictions(point)
                               : point.prediction;
    if (left_out.size() == 0 || !(tree.loss < kInfinity)) {
        return;
    }
    tree.safe = tree.vouched_for ||
                certify(tree.expression, bench.task.data.box, kBoxesInSearch).poles == Poles::None;
    bench.effort.work += real(tree.expression.size()) * (tree.safe ? 60.0 : 30.0 * kBoxesInSearch);
    const double spread = objective.spread(left_out);
    const double risk =
        objective.is_exact(spread) ? 0.0 : wildness_price(tree, point.parameters, bench);
    const double merit = by_length ? 2.0 * description_length(tree, bench).total()
                                   : score_of(tree, spread, point.parameters.size(), bench);
    tree.score = finite_or_infinite(merit + (tree.safe ? risk : price_of_pole(tree, bench)));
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
