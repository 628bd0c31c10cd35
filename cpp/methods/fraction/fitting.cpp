#include "methods/fraction/fitting.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/levenberg_marquardt.hpp"
#include "methods/fraction/gauge.hpp"
#include "methods/fraction/score.hpp"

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

void fit(Solution& solution, std::vector<Slot> slots, const Thoroughness& thoroughness,
         const FractionContext& context) {
    Fitting fitting(solution, std::move(slots), context, thoroughness.softness);
    const MarquardtOptions options{thoroughness.iterations, thoroughness.tolerance,
                                   std::clamp(3.0 * solution.damping, 1e-12, 3e-3), kLevelling};
    const MarquardtSummary summary =
        levenberg_marquardt(fitting.problem, fitting.start, options, context.budget);
    fitting.curve.write(summary.point.parameters, solution.fraction);
    solution.damping = summary.damping;
    estimate(solution, fitting, summary.point, context);
}

void fit(Solution& solution, const Thoroughness& thoroughness, const FractionContext& context) {
    normalise(solution.fraction, context.task);
    fit(solution, free_slots(solution.fraction), thoroughness, context);
}

void fit_by_simplex(Solution& solution, SimplexOptions options, const FractionContext& context) {
    const Task& task = context.task;
    Fraction& fraction = solution.fraction;
    FractionCurve curve(fraction,
                        task.options.classic ? fraction.active_slots() : free_slots(fraction),
                        context.sample);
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

    const Loss& loss = context.sample.loss;
    const Effort evaluation{1, real(loss.rows()) * (curve.row_work() + loss.row_work()) + 100.0};
    Array prediction;
    const auto cost = [&](const Vector& at) {
        curve.predict(coefficients(at), prediction);
        context.effort += evaluation;
        const double excess = loss.excess(loss(prediction));
        if (!solution.barrier.enabled()) {
            return excess;
        }
        const double penalty = solution.barrier.worst_penalty(curve.kernel(at));
        return std::isnan(penalty) ? kInfinity : excess * (1.0 + penalty / real(loss.rows()));
    };
    for (int round = 0; round < 3; ++round) {
        nelder_mead(cost, point, options, context.budget);
        if (!solution.barrier.enabled() ||
            !solution.barrier.find_minima(curve.kernel(point), context.random)) {
            break;
        }
    }
    curve.write(coefficients(point), fraction);
}

void calibrate(Solution& solution, const FractionContext& context) {
    Fraction& fraction = solution.fraction;
    FractionCurve curve(fraction, {}, context.sample);
    Array prediction;
    curve.predict({}, prediction);
    const bool shifts = !context.task.options.origin &&
                        !(fraction.form.logarithmic() && fraction.active.row(1).any());
    const auto cost = [&](const Vector& map) {
        return context.sample.loss((1.0 + map[0]) * prediction + (shifts ? map[1] : 0.0));
    };
    Vector map = Vector::Zero(2);
    nelder_mead(cost, map, {3, 100, 20, 0.3 * std::sqrt(solution.variance)}, context.budget);
    fraction.coefficients.row(0) *= 1.0 + map[0];
    if (fraction.depth() > 0) {
        fraction.coefficients.row(fraction.h(0)) *= 1.0 + map[0];
    }
    fraction.coefficients(0, fraction.constant()) += shifts ? map[1] : 0.0;
}

}  // namespace cfr
