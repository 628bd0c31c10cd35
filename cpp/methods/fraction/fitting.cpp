#include "methods/fraction/fitting.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/levenberg_marquardt.hpp"
#include "methods/fraction/candidate.hpp"
#include "methods/fraction/gauge.hpp"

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
    FractionCandidate candidate(solution, std::move(slots), context);
    const Point point = candidate.descend(candidate.squares, candidate.parameters(), thoroughness);
    candidate.assign(point.parameters);
    solution.variance = point.sum_of_squares / real(context.rows.count());
    const bool is_exact = context.loss().is_exact_variance(solution.variance);
    const double barrier = is_exact ? 0.0
                                    : context.problem.prices.extrapolation *
                                          candidate.extrapolation_penalty(Rigour::Glance);
    solution.estimate =
        finite_or_infinite(estimate(point.prediction, candidate.complexity(), context) +
                           (candidate.may_have_pole() ? price_of_pole(candidate) : barrier));
}

void fit(Solution& solution, const Thoroughness& thoroughness, const FractionContext& context) {
    normalise(solution.fraction, context.space);
    fit(solution, free_slots(solution.fraction), thoroughness, context);
}

void fit_by_simplex(Solution& solution, SimplexOptions options, const FractionContext& context) {
    const FractionSpace& space = context.space;
    Fraction& fraction = solution.fraction;
    FractionCurve curve(fraction,
                        space.fixes_gauge ? free_slots(fraction) : fraction.active_slots(),
                        context.rows.scaled());
    const bool integers = space.options.integer_only && !space.rounds_afterwards;
    const Array steps = integers ? raw_steps(curve.slots(), fraction, space.data.scaling) : Array();
    Vector point = curve.read(fraction);
    if (integers) {
        point.array() /= steps;
        options.step = 1.0;
    }
    Vector rounded;
    const auto coefficients = [&](const Vector& at) -> const Vector& {
        return integers ? rounded = at.array().round() * steps : at;
    };

    const Loss& loss = context.loss();
    const double work = real(loss.rows()) * (curve.row_work() + loss.row_work()) + 100.0;
    Array prediction;
    const auto cost = [&](const Vector& at) {
        curve.predict(coefficients(at), prediction);
        context.effort.spend_on_pass(work);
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

}  // namespace cfr
