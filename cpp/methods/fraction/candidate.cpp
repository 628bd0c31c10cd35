#include "methods/fraction/candidate.hpp"

namespace cfr {

FractionCandidate::FractionCandidate(Solution& solution, Slots slots,
                                     const FractionContext& context)
    : curve(solution.fraction, std::move(slots), context.rows.scaled()),
      squares(curve, context.loss(), context.effort),
      solution_(solution),
      context_(context) {
    Vector ridge(curve.slots().size());
    for (Index i = 0; i < ridge.size(); ++i) {
        const auto [row, column] = curve.slots()[i];
        const double at_top = column == solution.fraction.constant() ? 0.0 : kTopRidge;
        ridge[i] = row > 0 ? kDeepRidge * std::min(solution.variance, 1.0) : at_top;
    }
    curve.restrain(solution.barrier, context, real(context.space.options.standardised) * ridge);
    context.effort.spend(4'000.0 + 10.0 * real(solution.fraction.coefficients.size()));
}

Point FractionCandidate::descend(LeastSquares& surrogate, Vector start,
                                 const Thoroughness& thoroughness) {
    const double damping = kStartDamping.clamp(kDampingGrowth * solution_.damping);
    MarquardtSummary summary = levenberg_marquardt(
        surrogate, std::move(start), {thoroughness, damping, kLevelling}, context_.budget);
    solution_.damping = summary.damping;
    return std::move(summary.point);
}

Complexity FractionCandidate::complexity() const {
    const Fraction& fraction = solution_.fraction;
    Complexity complexity;
    complexity.parameters = real(length(curve.slots()));
    complexity.nonlinear_parameters = complexity.parameters - real(fraction.active.row(0).count());
    complexity.inputs = fraction.inputs_used();
    complexity.is_linear = complexity.nonlinear_parameters <= 0.0;
    if (context_.problem.prices.criterion == Criterion::Akaike) {
        // It counts each printed coefficient, and what the user says that each input stands for.
        const Mask printed =
            to_raw_units(fraction, context_.data().scaling).coefficients.array() != 0.0;
        const auto used = printed.leftCols(fraction.inputs()).colwise().any().transpose();
        complexity.parameters =
            real(printed.count()) + used.select(context_.space.options.parameter_counts, 0.0).sum();
    }
    return complexity;
}

void judge(Solution& solution, double rival, const FractionContext& context) {
    solution.integers.reset();
    FractionCandidate candidate(solution, context);
    static_cast<Judgement&>(solution) = judge(candidate, context, Rigour::Search, rival);
}

double slot_price(const Fraction& fraction, const Slot& slot, const FractionContext& context) {
    const Index own = fraction.active(slot.row, slot.column) ? 1 : 0;
    const bool alone = fraction.active.col(slot.column).count() == own;
    const double rows = real(context.rows.count());
    const double studentised = rows / std::max(1.0, rows - real(fraction.active.count()));
    const Criterion criterion = context.problem.prices.criterion;
    if (criterion == Criterion::Akaike) {
        return 2.0 *
               (studentised + (alone ? context.space.options.parameter_counts[slot.column] : 0.0));
    }
    Complexity without;
    without.inputs = alone ? fraction.inputs_used() - own : 0;
    Complexity with = without;
    with.inputs += alone ? 1 : 0;
    with.parameters = 1.0;
    with.nonlinear_parameters = slot.row == 0 ? 0.0 : 1.0;
    const double dearer = context.price_of(with) - (alone ? context.price_of(without) : 0.0);
    return std::max(kFractionPrices.linear_parameter,
                    dearer + (criterion == Criterion::Evidence ? studentised : 0.0));
}

Array predictions_of(const Fraction& fraction, const Context& context) {
    FractionCurve curve(fraction, {}, context.rows.scaled());
    Array prediction;
    curve.predict({}, prediction);
    context.effort.spend_on_pass(real(prediction.size()) * curve.row_work() + 2'000.0);
    return prediction;
}

void fit(Solution& solution, Slots slots, const Thoroughness& thoroughness,
         const FractionContext& context) {
    FractionCandidate candidate(solution, std::move(slots), context);
    const Point point = candidate.descend(candidate.squares, candidate.parameters(), thoroughness);
    candidate.assign(point.parameters);
    solution.variance = point.sum_of_squares / real(context.rows.count());
    const bool is_exact = context.loss().is_exact_variance(solution.variance);
    const double penalty = is_exact ? 0.0 : candidate.extrapolation_penalty(Rigour::Glance);
    const double poles = candidate.may_have_pole() ? price_of_pole(candidate)
                                                   : context.problem.prices.extrapolation * penalty;
    solution.estimate =
        finite_or_infinite(estimate(point.prediction, candidate.complexity(), context) + poles);
}

void fit(Solution& solution, const Thoroughness& thoroughness, const FractionContext& context) {
    normalise(solution.fraction, context.space);
    fit(solution, free_slots(solution.fraction), thoroughness, context);
}

void fit_by_simplex(Solution& solution, SimplexOptions options, const FractionContext& context) {
    const FractionSpace& space = context.space;
    Fraction& fraction = solution.fraction;
    const Slots slots = space.fixes_gauge ? free_slots(fraction) : fraction.active_slots();
    FractionCurve curve(fraction, slots, context.rows.scaled());
    const bool integers = space.options.integer_only && !space.rounds_afterwards;
    // An integer moves in steps of 1 in its raw coefficient, whose input then isn't centred.
    Array steps(length(slots));
    for (Index i = 0; i < steps.size(); ++i) {
        const auto [row, column] = slots[i];
        const double scale = column == fraction.constant() ? 1.0 : space.data.scaling.scale[column];
        steps[i] = integers ? scale / fraction.form.unit_of(row) : 1.0;
    }
    Vector point = curve.read(fraction).array() / steps;
    options.step = integers ? 1.0 : options.step;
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
    for (int round = 0; round < kSimplexRounds; ++round) {
        nelder_mead(cost, point, options, context.budget);
        if (!solution.barrier.enabled() ||
            !solution.barrier.find_minima(curve.kernel(point), context.random)) {
            break;
        }
    }
    curve.write(coefficients(point), fraction);
}

}  // namespace cfr
