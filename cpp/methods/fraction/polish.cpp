#include "methods/fraction/polish.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "expression/roundness.hpp"
#include "fraction/certificate.hpp"
#include "methods/fraction/fitting.hpp"
#include "methods/fraction/gauge.hpp"
#include "methods/fraction/local_search.hpp"
#include "methods/fraction/score.hpp"
#include "methods/fraction/selection.hpp"

namespace cfr {
namespace {

// Past this many numbers, more rows no longer move a fit by anything that shows.
constexpr Index kMostPolishCells = 2'000'000;

Index polish_rows(const Task& task) {
    return std::min(task.data.rows(),
                    std::max(task.sample.rows(), kMostPolishCells / task.sample.inputs.cols()));
}

double loss_of(const Fraction& fraction, const FractionContext& context) {
    double loss = kInfinity;
    plain_score(fraction, context, &loss);
    return loss;
}

/// Whether a changed fraction is as free of poles as the solution that it came from.
bool stays_certified(const Solution& solution, const Fraction& changed,
                     const FractionContext& context) {
    const Domain& domain = context.task.domain;
    return !solution.barrier.enabled() ||
           certify(changed, domain.box, domain.reference, context.effort).verdict == Verdict::Holds;
}

/// An exact fit can't tell by its residuals what it could do without, so each slope and each level
/// is tried in turn.
void shed_redundancy(Solution& solution, const FractionContext& context) {
    const auto attempt = [&](const auto& change) {
        Solution trial = solution;
        change(trial.fraction);
        trial.damping = 1e-5;
        fit(trial, {40, 0.5}, context);
        judge(trial, solution.score, context);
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
bool keeps_off_zero(const Fraction& raw, Index row, const Solution& solution, const Task& task) {
    const Box& box = task.data.box;
    const auto slopes = raw.coefficients.row(row).head(raw.inputs()).transpose().array();
    return raw.depth() > 0 && row == raw.g(raw.depth()) && solution.barrier.enabled() &&
           std::abs((slopes * box.middle()).sum()) <= (slopes.abs() * box.radius()).sum();
}

}  // namespace

std::vector<Solution> simplifications(Solution solution, const FractionContext& context) {
    std::vector<Solution> simpler;
    if (context.sample.loss.is_exact(solution.loss)) {
        shed_redundancy(solution, context);
        simpler.push_back(solution);
    }
    const auto refit = [&](Solution& trial) {
        trial.damping = 1.0;
        fit(trial, {8, 0.5}, context);
        judge(simpler.emplace_back(trial), kInfinity, context);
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

Solution polished(const Solution& solution, const FractionContext& context) {
    const Task& task = context.task;
    if (task.rounds_afterwards()) {
        return solution;
    }
    std::optional<Sample> more;
    if (polish_rows(task) > task.sample.rows() && !context.budget.expired()) {
        more.emplace(task.data, *task.options.objective,
                     task.data.at_most(polish_rows(task), context.random));
    }
    const FractionContext wide = more ? context.on(*more) : context;
    Solution best = solution;
    double lowest = loss_of(best.fraction, wide);
    const auto attempt = [&](const auto& change) {
        Solution trial = best;
        change(trial);
        const double loss = loss_of(trial.fraction, wide);
        if (loss < lowest && stays_certified(solution, trial.fraction, context)) {
            best = std::move(trial);
            best.fitted_rows = wide.sample.rows();
            lowest = loss;
        }
    };
    // A short fit first: a long one may end too close to a pole to be certified.
    attempt([&](Solution& trial) { fit(trial, {4, 1e-3}, wide); });
    attempt([&](Solution& trial) { fit(trial, {more ? 8 : 40, more ? 0.1 : 1e-6}, wide); });
    if (!wide.sample.loss.traits().is_sum_of_squares) {
        for (const double softness : LeastSquares::kFinalSoftnesses) {
            attempt([&](Solution& trial) { fit(trial, {20, 1e-3, softness}, wide); });
        }
        attempt([&](Solution& trial) { calibrate(trial, wide); });
        attempt([&](Solution& trial) {
            fit_by_simplex(trial, {2, 200, 50, 0.03 * std::sqrt(trial.variance)}, wide);
        });
    }
    return best;
}

void round_exact_coefficients(Fraction& raw, const Solution& solution,
                              const FractionContext& context) {
    const Task& task = context.task;
    const Loss& loss = context.sample.loss;
    if (!loss.is_exact(solution.loss)) {
        return;
    }
    const auto attempt = [&](const std::vector<Slot>& slots, bool to_zero) {
        Fraction trial = raw;
        for (const auto [row, column] : slots) {
            const double value = raw.coefficients(row, column);
            const double round = to_zero ? 0.0 : round_value(value).value_or(value);
            if (round != 0.0) {
                trial.set(row, column, round);
            } else if (column == raw.constant() && !keeps_off_zero(raw, row, solution, task)) {
                trial.clear(row, column);
            }
        }
        const Fraction scaled = to_search_units(trial, task.data.scaling);
        if (loss.is_exact(loss_of(scaled, context)) && stays_certified(solution, scaled, context)) {
            raw = std::move(trial);
        }
    };
    // All at once first, since their errors make up for each other.
    attempt(raw.active_slots(), false);
    for (const Slot& slot : raw.active_slots()) {
        attempt({slot}, false);
        if (slot.column == raw.constant()) {
            attempt({slot}, true);
        }
    }
}

double polishing_work(Index size, const Task& task) {
    const double iteration = 0.002 * square(real(size)) + 0.2 * real(size);
    return iteration * real(12 * polish_rows(task) + 80 * task.sample.rows()) +
           (polish_rows(task) > task.sample.rows()
                ? 20.0 * real(polish_rows(task) * task.sample.inputs.cols())
                : 0.0) +
           2e6;
}

}  // namespace cfr
