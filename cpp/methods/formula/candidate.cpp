#include "methods/formula/candidate.hpp"

#include "eval/waves.hpp"
#include "search/breaks.hpp"

namespace cfr {

Point FormulaCandidate::descend(LeastSquares& surrogate, Vector start,
                                const Thoroughness& /*thoroughness*/) {
    // The parameters are the result, so each descent goes on until it can say if it has converged.
    Descent descent = descend_from(surrogate, start, kRefiningDescent);
    has_converged = has_converged || descent.converged;
    return std::move(descent.point);
}

Descent FormulaCandidate::descend_from(LeastSquares& sum, const Vector& start,
                                       const DescentOptions& options) {
    const auto from = [&](const Vector& parameters) {
        Descent descent = cfr::descend(sum, task_.bounds, parameters, options, context.budget);
        iterations_ += descent.iterations;
        return descent;
    };
    Descent descent = from(start);
    // Far out a phase has lost its digits, so the fit must go on from its reduced value.
    const Vector reduced = with_reduced_phases(descent.point.parameters);
    if (reduced != descent.point.parameters && descent.point.sum_of_squares < kInfinity) {
        descent = from(reduced);
    }
    for (int round = 0; round < kBreakRounds && task_.formula.expression.count(Op::Step) > 0;
         ++round) {
        const Vector moved = with_moved_breaks(descent.point.parameters);
        if (moved == descent.point.parameters) {
            break;
        }
        Descent other = from(moved);
        // Within its gap a break changes nothing but the rounding.
        if (!(other.point.sum_of_squares <=
              (1.0 + 1e-9) * descent.point.sum_of_squares +
                  real(context.rows.count()) * context.loss().rounding_variance())) {
            break;
        }
        descent = std::move(other);
    }
    return descent;
}

Vector FormulaCandidate::with_moved_breaks(Vector parameters) const {
    for (Index j = 0; j < parameters.size() && !context.budget.expired(); ++j) {
        if (const auto value =
                moved_break(expression_at(parameters), task_.formula.places[j], context)) {
            parameters[j] = *value;
            parameters = within_bounds(std::move(parameters));
        }
    }
    return parameters;
}

Expression FormulaCandidate::expression_at(const Vector& parameters) const {
    CFR_CHECK(parameters.size() == task_.formula.parameters());
    Formula fitted = task_.formula;
    fitted.assign(parameters);
    return std::move(fitted.expression);
}

Vector FormulaCandidate::with_reduced_phases(Vector parameters) const {
    const bool has_waves = task_.formula.expression.has_waves();
    for (Index j = 0; has_waves && j < parameters.size(); ++j) {
        const double low = task_.bounds.low[j];
        const double high = task_.bounds.high[j];
        const double near_zero = std::clamp(0.0, low + kPi, std::max(low + kPi, high - kPi));
        const double anchor = std::isnan(task_.start[j]) ? near_zero : task_.start[j];
        const double reduced = reduced_phase(expression_at(parameters), task_.formula.places[j],
                                             anchor, context.data().box);
        parameters[j] = low <= reduced && reduced <= high ? reduced : parameters[j];
    }
    return parameters;
}

Vector FormulaCandidate::with_positive_amplitudes(Vector parameters) const {
    const Formula& formula = task_.formula;
    const auto is_bounded = task_.bounds.low.isFinite() || task_.bounds.high.isFinite();
    Expression expression = expression_at(parameters);
    for (Index i = 0; i < expression.size(); ++i) {
        const Index j = formula.parameter_at[i];
        expression.nodes[i].fixed = j == Formula::kNoParameter || formula.places[j].size() > 1 ||
                                    !std::isnan(task_.start[j]) || is_bounded[j];
    }
    make_amplitudes_positive(expression, context.data().box);
    for (Index j = 0; j < parameters.size(); ++j) {
        parameters[j] = expression.nodes[formula.places[j].front()].value;
    }
    return parameters;
}

}  // namespace cfr
