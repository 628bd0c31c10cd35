#include "fraction/score.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/evidence.hpp"
#include "fraction/gauge.hpp"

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

bool is_akaike(const Task& task) { return task.sample.objective.is_akaike(); }

/// Whether the user has named the criterion, which then stands in for ours.
bool has_named_criterion(const Task& task) { return task.options.delta || is_akaike(task); }

double classic_price(Index inputs_used, const Workshop& shop) {
    const FractionOptions& options = shop.task.options;
    const double delta = options.objective->penalised ? options.delta.value_or(0.0) : 0.0;
    return real(shop.sample.rows()) * std::log1p(delta * real(inputs_used));
}

double named_score(const Fraction& fraction, double loss, const Workshop& shop) {
    const Objective& objective = shop.sample.objective;
    const double rows = real(shop.sample.rows());
    const double fit = rows * std::log(objective.excess(loss));
    if (!is_akaike(shop.task)) {
        return fit + classic_price(fraction.inputs_used(), shop);
    }
    const Matrix raw = to_raw_units(fraction, shop.task.data.scaling).coefficients;
    const auto used = (raw.leftCols(fraction.inputs()).array() != 0.0).colwise().any().transpose();
    const double count = real((raw.array() != 0.0).count()) +
                         used.select(shop.task.options.parameter_counts, 0.0).sum();
    return fit + capped_akaike_penalty(count, rows);
}

double default_score(const Solution& solution, Fitting& fitting, const Point& point, double spread,
                     const Workshop& shop) {
    const Fraction& fraction = solution.fraction;
    const double rows = real(shop.sample.rows());
    const double count = real(point.parameters.size());
    const double linear = real(fraction.active.row(0).count());
    const double prices =
        kLinearPrice * linear + nonlinear_price(shop.task) * (count - linear) +
        (count > linear ? kFirstLevelPrice : 0.0) +
        (shop.sample.objective.is_exact(spread) ? 0.0
                                                : choice_price(fraction.inputs_used(), shop.task));
    return misfit_score(spread, count, rows) + prices +
           solution.guard.worst_penalty(fitting.curve.kernel(point.parameters));
}

}  // namespace

Fitting::Fitting(Solution& solution, std::vector<Slot> slots, const Workshop& shop, double softness)
    : curve(solution.fraction, std::move(slots), shop.sample),
      problem(curve, shop.sample.objective, shop.effort, softness),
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
    curve.restrain(solution.guard, shop.random, shop.effort,
                   (shop.task.options.standardised ? 1.0 : 0.0) * ridge);
    shop.effort.work += 4'000.0 + 10.0 * real(solution.fraction.coefficients.size());
}

double slot_price(const Fraction& fraction, const Slot& slot, const Workshop& shop) {
    const bool active = fraction.active(slot.row, slot.column);
    const bool alone = fraction.active.col(slot.column).count() == (active ? 1 : 0);
    const Index others = alone ? fraction.inputs_used() - (active ? 1 : 0) : 0;
    const double rows = real(shop.sample.rows());
    const double left_out = 2.0 * rows / std::max(1.0, rows - real(fraction.active.count()));
    if (is_akaike(shop.task)) {
        return left_out + (alone ? 2.0 * shop.task.options.parameter_counts[slot.column] : 0.0);
    }
    if (has_named_criterion(shop.task)) {
        return kLinearPrice +
               (alone ? classic_price(others + 1, shop) - classic_price(others, shop) : 0.0);
    }
    const double choice =
        alone ? choice_price(others + 1, shop.task) - choice_price(others, shop.task) : 0.0;
    return std::max(kLinearPrice, left_out + choice +
                                      (slot.row == 0 ? kLinearPrice : nonlinear_price(shop.task)));
}

void estimate(Solution& solution, Fitting& fitting, const Point& point, const Workshop& shop) {
    const Objective& objective = shop.sample.objective;
    const double rows = real(objective.rows());
    solution.variance = point.sum_of_squares / rows;
    double score = solution.may_have_pole(shop.task) ? fitting.problem.price_of_pole(point) : 0.0;
    if (has_named_criterion(shop.task)) {
        score += named_score(solution.fraction, objective.loss(point.prediction), shop);
    } else {
        const double growth = average_left_out_growth(real(point.parameters.size()), rows);
        const double spread = objective.spread(point.prediction, growth);
        score += default_score(solution, fitting, point, spread, shop);
    }
    solution.estimate = finite_or_infinite(score);
}

void assess(Solution& solution, const Workshop& shop) {
    const bool may_have_pole = solution.may_have_pole(shop.task);
    const bool named = has_named_criterion(shop.task);
    if (named) {
        solution.score = plain_score(solution.fraction, shop, &solution.loss);
        if (!may_have_pole) {
            return;
        }
    }
    Fitting fitting(solution, free_slots(solution.fraction), shop);
    const Point point = fitting.problem.at(fitting.start);
    const Objective& objective = shop.sample.objective;
    if (!named) {
        solution.loss = objective.loss(point.prediction);
        const Array left_out =
            solution.loss < kInfinity ? fitting.problem.left_out_predictions(point) : Array();
        solution.score = left_out.size() == 0 ? kInfinity
                                              : default_score(solution, fitting, point,
                                                              objective.spread(left_out), shop);
    }
    solution.score = finite_or_infinite(
        solution.score + (may_have_pole ? fitting.problem.price_of_pole(point) : 0.0));
}

double plain_score(const Fraction& fraction, const Workshop& shop, double* loss) {
    const Objective& objective = shop.sample.objective;
    FractionCurve curve(fraction, {}, shop.sample);
    Array prediction;
    curve.predict({}, prediction);
    shop.effort += {1, real(prediction.size()) * curve.row_work() + 2'000.0};
    const bool named = has_named_criterion(shop.task);
    const double value = named || loss != nullptr ? objective.loss(prediction) : 0.0;
    if (loss != nullptr) {
        *loss = value;
    }
    return finite_or_infinite(named ? named_score(fraction, value, shop)
                                    : real(objective.rows()) *
                                          std::log(objective.spread(prediction)));
}

}  // namespace cfr
