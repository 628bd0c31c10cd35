#include "methods/fraction/candidate.hpp"

#include "methods/fraction/integers.hpp"

namespace cfr {

FractionCandidate::FractionCandidate(Solution& solution, std::vector<Slot> slots,
                                     const FractionContext& context)
    : curve(solution.fraction, std::move(slots), context.rows.scaled()),
      squares(curve, context.loss(), context.effort),
      solution_(solution),
      context_(context) {
    // Slopes in standard units are seldom far above 1/2. Noisy data also warrants gentle curvature,
    // but precise data needs large coefficients deep down.
    Vector ridge(curve.slots().size());
    std::transform(curve.slots().begin(), curve.slots().end(), ridge.begin(),
                   [&](const Slot& slot) {
                       if (slot.row > 0) {
                           return 10.0 * std::min(solution.variance, 1.0);
                       }
                       return slot.column == solution.fraction.constant() ? 0.0 : 5.0;
                   });
    curve.restrain(solution.barrier, context.random, context.effort,
                   (context.space.options.standardised ? 1.0 : 0.0) * ridge);
    context.effort.spend(4'000.0 + 10.0 * real(solution.fraction.coefficients.size()));
}

Point FractionCandidate::descend(LeastSquares& surrogate, Vector start,
                                 const Thoroughness& thoroughness) {
    const MarquardtOptions options{thoroughness, std::clamp(3.0 * solution_.damping, 1e-12, 3e-3),
                                   kLevelling};
    MarquardtSummary summary =
        levenberg_marquardt(surrogate, std::move(start), options, context_.budget);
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

void FractionCandidate::round_constants(Judgement& judgement) {
    if (context_.space.rounds_afterwards) {
        const double digits = make_integers(solution_, context_);
        const Array prediction = predictions_of(*solution_.integers, context_);
        const double rounded =
            misfit(prediction, context_.loss(), context_.rows.count(), context_.problem.prices);
        judgement.score += digits + rounded - std::exchange(judgement.misfit, rounded);
        judgement.loss = context_.loss()(prediction);
    }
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
    const double left_out = 2.0 * rows / std::max(1.0, rows - real(fraction.active.count()));
    const Criterion criterion = context.problem.prices.criterion;
    if (criterion == Criterion::Akaike) {
        return left_out + (alone ? 2.0 * context.space.options.parameter_counts[slot.column] : 0.0);
    }
    Complexity without;
    without.inputs = alone ? fraction.inputs_used() - own : 0;
    Complexity with = without;
    with.inputs += alone ? 1 : 0;
    with.parameters = 1.0;
    with.nonlinear_parameters = slot.row == 0 ? 0.0 : 1.0;
    const double dearer = context.price_of(with) - (alone ? context.price_of(without) : 0.0);
    return std::max(kFractionPrices.linear_parameter,
                    dearer + (criterion == Criterion::LeftOut ? left_out : 0.0));
}

Array predictions_of(const Fraction& fraction, const Context& context) {
    FractionCurve curve(fraction, {}, context.rows.scaled());
    Array prediction;
    curve.predict({}, prediction);
    context.effort.spend_on_pass(real(prediction.size()) * curve.row_work() + 2'000.0);
    return prediction;
}

}  // namespace cfr
