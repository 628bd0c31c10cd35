

// A real fit is made into one with integer coefficients or rounded terms. Each level has a free
// scale, which is chosen so that rounding does little harm and the numbers stay small. Only g0 and
// the exponents have none, so the rest is refitted around them.

#include "methods/fraction/candidate.hpp"

namespace cfr {
namespace {

bool has_no_scale(const Fraction& fraction, Index row) {
    return row == 0 || fraction.form.is_exponent(row);
}

/// Makes the slopes of g0 and the exponents integers, then their constants, refitting in between.
void pin_unscalable(Solution& solution, bool keep_slopes, const FractionContext& context) {
    const Scaling& scaling = context.data().scaling;
    Fraction& fraction = solution.fraction;
    for (const bool constants : {false, true}) {
        Fraction raw = to_raw_units(fraction, scaling);
        for (Index row = 0; row < raw.rows(); ++row) {
            const double unit = fraction.form.unit_of(row);
            const double value = raw.coefficients(row, raw.constant());
            if (constants && has_no_scale(raw, row) && value != 0.0) {
                const double shift = (std::round(value) - value) / unit;
                fraction.set(row, raw.constant(),
                             fraction.coefficients(row, raw.constant()) + shift);
            }
            for (Index i = 0; !constants && has_no_scale(raw, row) && i < raw.inputs(); ++i) {
                const double slope = keep_slopes ? std::round(raw.coefficients(row, i)) : 0.0;
                slope == 0.0 ? fraction.clear(row, i)
                             : fraction.set(row, i, slope * scaling.scale[i] / unit);
            }
        }
        Slots slots = free_slots(fraction);
        const auto is_pinned = [&](const Slot& slot) {
            return has_no_scale(fraction, slot.row) && (constants || slot.column != raw.constant());
        };
        slots.erase(std::remove_if(slots.begin(), slots.end(), is_pinned), slots.end());
        fit(solution, std::move(slots), kPinnedFit, context);
    }
}

/// The size in a row that a scale must lift to 1: its smallest coefficient that matters, or, if
/// only the row's value is rounded, the span of that value.
double finest_detail(const Fraction& raw, Index row, const FractionSpace& space) {
    Array reach = Array::Ones(raw.inputs() + 1);
    reach.head(raw.inputs()) = space.data.box.low.abs().max(space.data.box.high.abs());
    const Array sizes = raw.coefficients.row(row).transpose().array().abs();
    const double span = (sizes * reach).maxCoeff();
    const Array details = (sizes * reach > kNegligibleShare * span).select(sizes, kInfinity);
    const double finest = space.options.integer_only ? details.minCoeff() : span;
    return finest > 0.0 ? finest : kInfinity;
}

double finest_of_level(const Fraction& raw, Index level, const FractionSpace& space) {
    return std::min(finest_detail(raw, raw.h(level - 1), space),
                    finest_detail(raw, raw.g(level), space));
}

/// The fraction in the search's units, with the rows up to `last_row` made integers if asked for.
Fraction as_allowed(Fraction raw, Index last_row, const FractionSpace& space) {
    if (space.options.integer_only) {
        raw.coefficients.topRows(last_row + 1) =
            raw.coefficients.topRows(last_row + 1).array().round();
    }
    raw.form.rounding = space.options.form.rounding;
    return to_search_units(std::move(raw), space.data.scaling);
}

/// Floor and ceiling are off by a half on average.
void centre_rounding(Fraction& raw, Index row, const FractionSpace& space) {
    const Rounding rounding = space.options.form.rounding;
    const bool fixed = space.options.integer_only || !raw.active(row, raw.constant());
    if (!fixed && (rounding == Rounding::Floor || rounding == Rounding::Ceiling)) {
        raw.coefficients(row, raw.constant()) += rounding == Rounding::Floor ? 0.5 : -0.5;
    }
}

double misfit_of(const Array& prediction, const Context& context) {
    return misfit(prediction, context.loss(), context.rows.count(), context.problem.prices);
}

/// Chooses a level's scale and returns the price of its digits.
double scale_level(Fraction& raw, Index level, const FractionContext& context) {
    const FractionSpace& space = context.space;
    const double finest = finest_of_level(raw, level, space);
    const double digits = kPricePerLogarithm * real(raw.active.row(raw.g(level)).count());
    double best_multiple = kMultiples.back();
    double lowest = kInfinity;
    for (const double multiple : kMultiples) {
        Fraction trial = raw;
        trial.rescale_level(level, multiple / finest);
        trial = as_allowed(std::move(trial), raw.g(level), space);
        const double score =
            misfit_of(predictions_of(trial, context), context) + digits * std::log(multiple);
        if (score < lowest) {
            lowest = score;
            best_multiple = multiple;
        }
    }
    raw.rescale_level(level, best_multiple / finest);
    return digits * std::log(best_multiple);
}

/// Gives the solution its rounded stand-in, and returns the price of the digits.
double make_integers(Solution& solution, const FractionContext& context) {
    const FractionSpace& space = context.space;

    // Rounding the value of g0 costs up to half a unit, which a small target can't afford.
    if (space.options.integer_only ||
        (solution.fraction.depth() > 0 && context.random.chance(0.5))) {
        pin_unscalable(solution, space.options.integer_only, context);
    }
    Fraction raw = to_raw_units(solution.fraction, space.data.scaling);
    raw.set_depth(raw.effective_depth());
    // Large scales come first, so that the levels below don't disturb the choice for those above.
    for (Index level = 1; level <= raw.depth(); ++level) {
        raw.rescale_level(level, kProvisionalScale / finest_of_level(raw, level, space));
    }
    double digits = 0.0;
    for (Index level = 1; level <= raw.depth(); ++level) {
        digits += scale_level(raw, level, context);
    }
    for (Index row = 0; row < raw.rows(); ++row) {
        centre_rounding(raw, row, space);
    }
    Solution stand_in(as_allowed(raw, raw.rows() - 1, space));
    if (!space.options.integer_only) {
        // Steps that the data shares with the rounding have no gradient to find them by.
        SimplexOptions options = kRoundedSimplex;
        options.step *= std::sqrt(solution.variance);
        fit_by_simplex(stand_in, options, context);
    }
    solution.integers = std::move(stand_in.fraction);
    return digits;
}

}  // namespace

void FractionCandidate::round_constants(Judgement& judgement) {
    if (context_.space.rounds_afterwards) {
        const double digits = make_integers(solution_, context_);
        const Array prediction = predictions_of(*solution_.integers, context_);
        const double rounded = misfit_of(prediction, context_);
        judgement.score += digits + rounded - std::exchange(judgement.misfit, rounded);
        judgement.loss = context_.loss()(prediction);
    }
}

}  // namespace cfr
