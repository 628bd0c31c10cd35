#include "fraction/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/levenberg_marquardt.hpp"
#include "fraction/gauge.hpp"
#include "fraction/score.hpp"

namespace cfr {
namespace {

/// The size of a step of 1 in each slot's raw coefficient. Inputs aren't centred where this is
/// used.
Array raw_steps(const std::vector<Slot>& slots, const Fraction& fraction, const Scaling& scaling) {
    Array steps(length(slots));
    std::transform(slots.begin(), slots.end(), steps.begin(), [&](const Slot& slot) {
        const double scale = slot.column == fraction.constant() ? 1.0 : scaling.scale[slot.column];
        return scale / fraction.form.unit_of(slot.row);
    });
    return steps;
}

}  // namespace

void tune(Solution& solution, std::vector<Slot> slots, const Thoroughness& thoroughness,
          const Workshop& shop) {
    Fitting fitting(solution, std::move(slots), shop, thoroughness.softness);
    const MarquardtOptions options{thoroughness.iterations, thoroughness.tolerance,
                                   std::clamp(3.0 * solution.damping, 1e-12, 3e-3), kLevelling};
    const MarquardtSummary summary =
        levenberg_marquardt(fitting.problem, fitting.start, options, shop.budget);
    fitting.curve.write(summary.point.parameters, solution.fraction);
    solution.damping = summary.damping;
    estimate(solution, fitting, summary.point, shop);
}

void tune(Solution& solution, const Thoroughness& thoroughness, const Workshop& shop) {
    normalise(solution.fraction, shop.task);
    tune(solution, free_slots(solution.fraction), thoroughness, shop);
}

void tune_by_simplex(Solution& solution, SimplexOptions options, const Workshop& shop) {
    const Task& task = shop.task;
    Fraction& fraction = solution.fraction;
    FractionCurve curve(fraction,
                        task.options.classic ? fraction.active_slots() : free_slots(fraction),
                        shop.sample);
    const bool integers = task.options.classic && task.options.integer_only;
    const Array steps = integers ? raw_steps(curve.slots(), fraction, task.data.scaling) : Array();
    Vector point = curve.read(fraction);
    if (integers) {
        point.array() /= steps;
        options.step = 1.0;
    }
    Vector rounded;
    const auto coefficients = [&](const Vector& at) -> const Vector& {
        return integers ? rounded = at.array().round() * steps : at;
    };

    const Objective& objective = shop.sample.objective;
    const Effort evaluation{
        1, real(objective.rows()) * (curve.row_work() + objective.row_work()) + 100.0};
    Array prediction;
    const auto cost = [&](const Vector& at) {
        curve.predict(coefficients(at), prediction);
        shop.effort += evaluation;
        const double loss = objective.excess(objective.loss(prediction));
        if (!solution.guard.enabled()) {
            return loss;
        }
        const double barrier = solution.guard.worst_penalty(curve.kernel(at));
        return std::isnan(barrier) ? kInfinity : loss * (1.0 + barrier / real(objective.rows()));
    };
    for (int round = 0; round < 3; ++round) {
        nelder_mead(cost, point, options, shop.budget);
        if (!solution.guard.enabled() || !solution.guard.scout(curve.kernel(point), shop.random)) {
            break;
        }
    }
    curve.write(coefficients(point), fraction);
}

void calibrate(Solution& solution, const Workshop& shop) {
    Fraction& fraction = solution.fraction;
    FractionCurve curve(fraction, {}, shop.sample);
    Array prediction;
    curve.predict({}, prediction);
    const bool shifts =
        !shop.task.options.origin && !(fraction.form.logarithmic() && fraction.active.row(1).any());
    const auto cost = [&](const Vector& map) {
        return shop.sample.objective.loss((1.0 + map[0]) * prediction + (shifts ? map[1] : 0.0));
    };
    Vector map = Vector::Zero(2);
    nelder_mead(cost, map, {3, 100, 20, 0.3 * std::sqrt(solution.variance)}, shop.budget);
    fraction.coefficients.row(0) *= 1.0 + map[0];
    if (fraction.depth() > 0) {
        fraction.coefficients.row(fraction.h(0)) *= 1.0 + map[0];
    }
    fraction.coefficients(0, fraction.constant()) += shifts ? map[1] : 0.0;
}

}  // namespace cfr
