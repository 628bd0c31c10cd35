#include "methods/fraction/score.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/evidence.hpp"
#include "methods/fraction/gauge.hpp"

namespace cfr {
namespace {

// Leaving rows out already charges about 2 for each parameter. These prices come on top, for the
// search having had its pick: of few linear models, but of a great many fractions.
constexpr double kLinearPrice = 0.1;
constexpr double kFirstLevelPrice = 12.0;

double nonlinear_price(const Task& task) { return 2.0 + std::log(real(length(task.inputs) + 1)); }

/// For having chosen `used` of the inputs: twice the logarithm of the ways to do that.
double choice_price(Index used, const Task& task) {
    const Index all = std::max(used, length(task.inputs));
    double ways = 0.0;
    for (Index i = 0; i < std::min(used, all - used); ++i) {
        ways += std::log(real(all - i) / real(i + 1));
    }
    return 2.0 * ways;
}

bool is_akaike(const Task& task) { return task.sample.loss.traits().is_akaike; }

/// Whether the user has named the criterion, which then stands in for ours.
bool has_named_criterion(const Task& task) { return task.options.delta || is_akaike(task); }

double classic_price(Index inputs_used, const FractionContext& context) {
    const FractionOptions& options = context.task.options;
    const double delta = options.objective->penalised ? options.delta.value_or(0.0) : 0.0;
    return real(context.sample.rows()) * std::log1p(delta * real(inputs_used));
}

double named_score(const Fraction& fraction, double value, const FractionContext& context) {
    const Loss& loss = context.sample.loss;
    const double rows = real(context.sample.rows());
    const double fit = rows * std::log(loss.excess(value));
    if (!is_akaike(context.task)) {
        return fit + classic_price(fraction.inputs_used(), context);
    }
    const Matrix raw = to_raw_units(fraction, context.task.data.scaling).coefficients;
    const auto used = (raw.leftCols(fraction.inputs()).array() != 0.0).colwise().any().transpose();
    const double count = real((raw.array() != 0.0).count()) +
                         used.select(context.task.options.parameter_counts, 0.0).sum();
    return fit + capped_akaike_penalty(count, rows);
}

double default_score(const Solution& solution, Fitting& fitting, const Point& point, double spread,
                     const FractionContext& context) {
    const Fraction& fraction = solution.fraction;
    const double rows = real(context.sample.rows());
    const double count = real(point.parameters.size());
    const double linear = real(fraction.active.row(0).count());
    const double prices = kLinearPrice * linear + nonlinear_price(context.task) * (count - linear) +
                          (count > linear ? kFirstLevelPrice : 0.0) +
                          (context.sample.loss.is_exact_variance(spread)
                               ? 0.0
                               : choice_price(fraction.inputs_used(), context.task));
    return misfit_score(spread, count, rows) + prices +
           solution.barrier.worst_penalty(fitting.curve.kernel(point.parameters));
}

}  // namespace

Fitting::Fitting(Solution& solution, std::vector<Slot> slots, const FractionContext& context,
                 double softness)
    : curve(solution.fraction, std::move(slots), context.sample),
      problem(curve, context.sample.loss, context.effort, softness),
      start(curve.read(solution.fraction)) {
    // Slopes in standard units are seldom far above 1/2. Noisy data also warrants gentle curvature,
    // but precise data needs large coefficients deep down.
    Vector ridge(start.size());
    std::transform(curve.slots().begin(), curve.slots().end(), ridge.begin(),
                   [&](const Slot& slot) {
                       if (slot.row > 0) {
                           return 10.0 * std::min(solution.variance, 1.0);
                       }
                       return slot.column == solution.fraction.constant() ? 0.0 : 5.0;
                   });
    curve.restrain(solution.barrier, context.random, context.effort,
                   (context.task.options.standardised ? 1.0 : 0.0) * ridge);
    context.effort.work += 4'000.0 + 10.0 * real(solution.fraction.coefficients.size());
}

double slot_price(const Fraction& fraction, const Slot& slot, const FractionContext& context) {
    const bool active = fraction.active(slot.row, slot.column);
    const bool alone = fraction.active.col(slot.column).count() == (active ? 1 : 0);
    const Index others = alone ? fraction.inputs_used() - (active ? 1 : 0) : 0;
    const double rows = real(context.sample.rows());
    const double left_out = 2.0 * rows / std::max(1.0, rows - real(fraction.active.count()));
    if (is_akaike(context.task)) {
        return left_out + (alone ? 2.0 * context.task.options.parameter_counts[slot.column] : 0.0);
    }
    if (has_named_criterion(context.task)) {
        return kLinearPrice +
               (alone ? classic_price(others + 1, context) - classic_price(others, context) : 0.0);
    }
    const double choice =
        alone ? choice_price(others + 1, context.task) - choice_price(others, context.task) : 0.0;
    return std::max(
        kLinearPrice,
        left_out + choice + (slot.row == 0 ? kLinearPrice : nonlinear_price(context.task)));
}

void estimate(Solution& solution, Fitting& fitting, const Point& point,
              const FractionContext& context) {
    const Loss& loss = context.sample.loss;
    const double rows = real(loss.rows());
    solution.variance = point.sum_of_squares / rows;
    double score =
        solution.may_have_pole(context.task) ? fitting.problem.price_of_pole(point) : 0.0;
    if (has_named_criterion(context.task)) {
        score += named_score(solution.fraction, loss(point.prediction), context);
    } else {
        const double growth = average_left_out_growth(real(point.parameters.size()), rows);
        const double spread = loss.relative_variance(point.prediction, growth);
        score += default_score(solution, fitting, point, spread, context);
    }
    solution.estimate = finite_or_infinite(score);
}

void assess(Solution& solution, const FractionContext& context) {
    const bool may_have_pole = solution.may_have_pole(context.task);
    const bool named = has_named_criterion(context.task);
    if (named) {
        solution.score = plain_score(solution.fraction, context, &solution.loss);
        if (!may_have_pole) {
            return;
        }
    }
    Fitting fitting(solution, free_slots(solution.fraction), context);
    const Point point = fitting.problem.at(fitting.start);
    const Loss& loss = context.sample.loss;
    if (!named) {
        solution.loss = loss(point.prediction);
        const Array left_out =
            solution.loss < kInfinity ? fitting.problem.left_out_predictions(point) : Array();
        solution.score = left_out.size() == 0
                             ? kInfinity
                             : default_score(solution, fitting, point,
                                             loss.relative_variance(left_out), context);
    }
    solution.score = finite_or_infinite(
        solution.score + (may_have_pole ? fitting.problem.price_of_pole(point) : 0.0));
}

double plain_score(const Fraction& fraction, const FractionContext& context, double* out) {
    const Loss& loss = context.sample.loss;
    FractionCurve curve(fraction, {}, context.sample);
    Array prediction;
    curve.predict({}, prediction);
    context.effort += {1, real(prediction.size()) * curve.row_work() + 2'000.0};
    const bool named = has_named_criterion(context.task);
    const double value = named || out != nullptr ? loss(prediction) : 0.0;
    if (out != nullptr) {
        *out = value;
    }
    return finite_or_infinite(named ? named_score(fraction, value, context)
                                    : real(loss.rows()) *
                                          std::log(loss.relative_variance(prediction)));
}

}  // namespace cfr
