#include "methods/fraction/integers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "methods/fraction/candidate.hpp"
#include "methods/fraction/fitting.hpp"
#include "methods/fraction/gauge.hpp"

namespace cfr {
namespace {

constexpr std::array<double, 17> kMultiples{1,  2,  3,  4,  5,   6,   7,   8,  9,
                                            10, 12, 20, 50, 100, 300, 1e3, 1e4};
constexpr double kPricePerLogarithm = 1.0;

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
            if (!has_no_scale(raw, row)) {
                continue;
            }
            const double unit = fraction.form.unit_of(row);
            if (constants) {
                const double value = raw.coefficients(row, raw.constant());
                if (value != 0.0) {
                    fraction.set(row, raw.constant(),
                                 fraction.coefficients(row, raw.constant()) +
                                     (std::round(value) - value) / unit);
                }
                continue;
            }
            for (Index column = 0; column < raw.inputs(); ++column) {
                const double slope = keep_slopes ? std::round(raw.coefficients(row, column)) : 0.0;
                slope == 0.0 ? fraction.clear(row, column)
                             : fraction.set(row, column, slope * scaling.scale[column] / unit);
            }
        }
        std::vector<Slot> slots = free_slots(fraction);
        slots.erase(std::remove_if(slots.begin(), slots.end(),
                                   [&](const Slot& slot) {
                                       return has_no_scale(fraction, slot.row) &&
                                              (constants || slot.column != fraction.constant());
                                   }),
                    slots.end());
        fit(solution, std::move(slots), {8, 0.3}, context);
    }
}

/// The size in a row that a scale must lift to 1: its smallest coefficient that matters, or, if
/// only the row's value is rounded, the span of that value.
double finest_detail(const Fraction& raw, Index row, const FractionSpace& space) {
    Array reach = Array::Ones(raw.inputs() + 1);
    reach.head(raw.inputs()) = space.data.box.low.abs().max(space.data.box.high.abs());
    const Array sizes = raw.coefficients.row(row).transpose().array().abs();
    const double span = (sizes * reach).maxCoeff();
    const double finest = space.options.integer_only
                              ? (sizes * reach > 1e-7 * span).select(sizes, kInfinity).minCoeff()
                              : span;
    return finest > 0.0 ? finest : kInfinity;
}

/// The fraction in the search's units, with the rows up to `last_row` made integers if asked for.
Fraction legal(Fraction raw, Index last_row, const FractionSpace& space) {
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

/// Chooses a level's scale and returns the price of its digits.
double scale_level(Fraction& raw, Index level, const FractionContext& context) {
    const FractionSpace& space = context.space;
    const double finest = std::min(finest_detail(raw, raw.h(level - 1), space),
                                   finest_detail(raw, raw.g(level), space));
    const double digits = kPricePerLogarithm * real(raw.active.row(raw.g(level)).count());
    double best_multiple = kMultiples.back();
    double lowest = kInfinity;
    for (const double multiple : kMultiples) {
        Fraction trial = raw;
        trial.rescale_level(level, multiple / finest);
        const Array prediction =
            predictions_of(legal(std::move(trial), raw.g(level), space), context);
        const double score =
            misfit(prediction, context.loss(), context.rows.count(), context.problem.prices) +
            digits * std::log(multiple);
        if (score < lowest) {
            lowest = score;
            best_multiple = multiple;
        }
    }
    raw.rescale_level(level, best_multiple / finest);
    return digits * std::log(best_multiple);
}

}  // namespace

double make_integers(Solution& solution, const FractionContext& context) {
    const FractionSpace& space = context.space;

    // Rounding the value of g0 costs up to half a unit, which a small target can't afford.
    if (space.options.integer_only ||
        (solution.fraction.depth() > 0 && context.random.chance(0.5))) {
        pin_unscalable(solution, space.options.integer_only, context);
    }
    Fraction raw = to_raw_units(solution.fraction, space.data.scaling);
    raw.set_depth(raw.effective_depth());
    // Large scales first, so that the levels below don't disturb the choice for those above.
    for (Index level = 1; level <= raw.depth(); ++level) {
        raw.rescale_level(level, 1e6 / std::min(finest_detail(raw, raw.h(level - 1), space),
                                                finest_detail(raw, raw.g(level), space)));
    }
    double digits = 0.0;
    for (Index level = 1; level <= raw.depth(); ++level) {
        digits += scale_level(raw, level, context);
    }
    for (Index row = 0; row < raw.rows(); ++row) {
        centre_rounding(raw, row, space);
    }
    Solution stand_in(legal(raw, raw.rows() - 1, space));
    if (!space.options.integer_only) {
        // Steps that the data shares with the rounding can only be found by feel.
        fit_by_simplex(stand_in, {2, 60, 20, 0.2 * std::sqrt(solution.variance)}, context);
    }
    solution.integers = std::move(stand_in.fraction);
    return digits;
}

}  // namespace cfr
