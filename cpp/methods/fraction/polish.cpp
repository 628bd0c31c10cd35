#include "expression/roundness.hpp"
#include "methods/fraction/fraction_search.hpp"
#include "methods/fraction/local_search.hpp"

namespace cfr {
namespace {

/// An exact fit can't tell by its residuals what it could do without, so each slope and each level
/// is tried in turn.
void drop_redundancy(Solution& solution, const FractionContext& context) {
    const auto attempt = [&](const auto& change) {
        Solution trial = solution;
        change(trial.fraction);
        trial.damping = kExactDamping;
        fit(trial, kRedundancyFit, context);
        judge_with_barrier(trial, solution.score, context);
        if (trial.score < solution.score) {
            solution = std::move(trial);
        }
    };
    const Fraction& fraction = solution.fraction;
    for (double score = kInfinity; solution.score < score && !context.budget.expired();) {
        score = solution.score;
        for (const Slot& slot : fraction.active_slots()) {
            if (slot.row < fraction.rows() && slot.column != fraction.constant()) {
                attempt([&](Fraction& trial) { trial.clear(slot.row, slot.column); });
            }
        }
        for (Index level = 1; level < fraction.depth(); ++level) {
            attempt([&](Fraction& trial) { trial.dissolve_level(level); });
        }
    }
}

/// The last tail is a divisor, which must not be 0 at so likely an input as 0.
bool keeps_off_zero(const Fraction& raw, Index row, const Box& box) {
    const auto slopes = raw.coefficients.row(row).head(raw.inputs()).transpose().array();
    return raw.depth() > 0 && row == raw.g(raw.depth()) &&
           std::abs((slopes * box.middle()).sum()) <= (slopes.abs() * box.radius()).sum();
}

}  // namespace

std::vector<Solution> simplifications(Solution solution, const FractionContext& context) {
    std::vector<Solution> simpler;
    if (context.loss().is_exact(solution.loss)) {
        drop_redundancy(solution, context);
        simpler.push_back(solution);
    }
    const auto refit = [&](Solution& trial) {
        trial.damping = 1.0;
        fit(trial, kSimplerFit, context);
        judge_with_barrier(simpler.emplace_back(trial), kInfinity, context);
    };
    for (Index depth = solution.fraction.depth() - 1; depth >= 0 && !context.budget.expired();
         --depth) {
        Solution shallower = solution;
        shallower.fraction.set_depth(depth);
        refit(shallower);
    }
    while (!context.budget.expired() && drop_weakest_slopes(solution, context)) {
        refit(solution);
    }
    return simpler;
}

Fraction with_round_coefficients(Fraction raw, bool is_safe, const FractionContext& context) {
    const Data& data = context.data();
    const Loss& loss = context.loss();
    const auto attempt = [&](const Slots& slots, bool to_zero) {
        Fraction trial = raw;
        for (const auto [row, column] : slots) {
            const double value = raw.coefficients(row, column);
            const double round = to_zero ? 0.0 : round_value(value).value_or(value);
            if (round != 0.0) {
                trial.set(row, column, round);
            } else if (column == raw.constant() &&
                       !(is_safe && keeps_off_zero(raw, row, data.box))) {
                trial.clear(row, column);
            }
        }
        const Array prediction = predictions_of(to_search_units(trial, data.scaling), context);
        if (loss.is_exact(loss(prediction)) && context.allows(as_model(trial), is_safe)) {
            raw = std::move(trial);
        }
    };
    // All are tried at once first, since their errors make up for each other.
    attempt(raw.active_slots(), false);
    for (const Slot& slot : raw.active_slots()) {
        attempt({slot}, false);
        if (slot.column == raw.constant()) {
            attempt({slot}, true);
        }
    }
    return raw;
}

}  // namespace cfr
