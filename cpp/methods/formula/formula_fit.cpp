#include "methods/formula/formula_fit.hpp"

#include "constraints/resolved_waves.hpp"
#include "core/watch.hpp"
#include "methods/formula/candidate.hpp"
#include "methods/formula/starts.hpp"
#include "search/refine.hpp"
#include "search/tuning.hpp"

namespace cfr {
namespace {

Vector mirrored(Vector parameters, Index j) {
    parameters[j] = -parameters[j];
    return parameters;
}

class Fitter {
public:
    Fitter(const Problem& problem, const FormulaTask& task, const Budget& budget)
        : task_(task), own_(problem, budget, Random(task.seed, 1)) {}

    FormulaFit run() {
        Vector start = task_.start.hasNaN() ? best_start() : task_.start;
        if (is_long(own_.rows)) {  // A long table sees only the last few steps.
            const Sample some = by_squares(kLongTable);
            FormulaCandidate approach(task_, own_.on(some), iterations_);
            start = solve(approach, start).point.parameters;
        }
        FormulaCandidate all(task_, own_, iterations_);
        all.assign(start);
        if (!own_.budget.expired() && own_.problem.objective.traits.is_sum_of_squares) {
            const Descent descent = solve(all, start);
            all.assign(descent.point.parameters);
            all.has_converged = descent.converged;
        } else if (!own_.budget.expired()) {
            refine_both_ways(all, start);
        }
        const Model model = all.printed();
        return {finish({{model, {{0, 0.0, 0.0}}, true}}, own_, 1).front,
                all.has_converged ? "converged" : "stalled", iterations_, own_.effort.evaluations,
                own_.allows(model, false, Rigour::Final)};
    }

private:
    static bool is_long(const Sample& rows) { return rows.count() > 2 * kLongTable; }

    /// Draws so many rows at most, for least squares with the objective's weights.
    [[nodiscard]] Sample by_squares(Index most_rows) const {
        const Data& data = own_.problem.data();
        return {data, own_.problem.objective.as_squares(),
                data.observed.loss ? Random(task_.seed, 0).sample(most_rows, data.rows())
                                   : data.at_most(most_rows, Random(task_.seed, 0))};
    }

    [[nodiscard]] std::vector<Index> linear_parameters() const {
        return task_.formula.linear_among(row_range(0, task_.start.size()));
    }

    /// A long step can land on the mirror image of the fit that the start points to.
    static void restore_signs(FormulaCandidate& candidate, const Vector& start, Point& end) {
        const auto crossed = (end.parameters.array() * start.array() < 0.0).eval();
        const auto attempt = [&](const Vector& parameters) {
            Point other = candidate.squares.at(candidate.within_bounds(parameters));
            if (other.sum_of_squares <= (1.0 + 1e-14) * end.sum_of_squares) {  // Up to rounding
                end = std::move(other);
            }
        };
        if (crossed.count() > 1) {
            attempt(crossed.select(-end.parameters, end.parameters));
        }
        for (Index j = 0; j < start.size(); ++j) {
            if (end.parameters[j] * start[j] < 0.0) {
                attempt(mirrored(end.parameters, j));
            }
        }
    }

    /// The plain descent goes where the start points. If it gets lost, one that solves for the
    /// linear parameters at each step, and so ignores their starts, often doesn't.
    Descent solve(FormulaCandidate& candidate, const Vector& start) {
        Descent plain = candidate.descend_from(candidate.squares, start, {});
        if (!is_long(candidate.context.rows)) {
            restore_signs(candidate, start, plain.point);
        }
        if ((plain.converged && !plain.singular) || own_.budget.expired()) {
            return plain;
        }
        candidate.curve.solve_for(linear_parameters());
        const Descent projected = candidate.descend_from(candidate.squares, start, {});
        candidate.curve.solve_for({});
        Descent other = candidate.descend_from(candidate.squares, projected.point.parameters, {});
        const double beyond_rounding = (1.0 - 1e-9) * plain.point.sum_of_squares;
        return other.point.sum_of_squares < beyond_rounding ? other : plain;
    }

    /// Each round descends from the best of a few draws, so that the rounds end in different
    /// minima.
    Vector best_start() {
        const Sample rows = by_squares(kRowsForStarts);
        FormulaCandidate candidate(task_, own_.on(rows), iterations_);
        const std::vector<Index> linear = linear_parameters();
        candidate.curve.solve_for(linear);
        Starts starts(task_, candidate.context);
        const Index drawn =
            task_.start.array().isNaN().count() - task_.start(linear).array().isNaN().count();
        const Index rounds =
            drawn == 0 ? 1 : std::min(kRounds + kRoundsPerParameter * drawn, kMostRounds);
        const Index wave_draws = kWaveDraws + kDrawsPerThreeRows * rows.count() / 3;
        const Index draws = drawn == 0 ? 1 : starts.has_frequency() ? wave_draws : kDraws;
        Point best;
        for (Index round = 0; round < rounds && (round == 0 || !own_.budget.expired()); ++round) {
            Point first = candidate.squares.at(starts.draw());
            for (Index draw = 1; draw < draws && !own_.budget.expired(); ++draw) {
                Point next = candidate.squares.at(starts.draw());
                if (next.sum_of_squares < first.sum_of_squares) {
                    first = std::move(next);
                }
            }
            Point end = candidate.descend_from(candidate.squares, first.parameters, kRoughly).point;
            if (round == 0 || (is_preferred(candidate, end, best) &&
                               own_.allows({candidate.expression_at(end.parameters)}, false))) {
                best = std::move(end);
            }
        }
        // A sign may not matter, as a width's doesn't.
        for (Index j = 0; j < best.parameters.size(); ++j) {
            if (best.parameters[j] < 0.0 && std::isnan(task_.start[j])) {
                Point other =
                    candidate.squares.at(candidate.within_bounds(mirrored(best.parameters, j)));
                if (is_preferred(candidate, other, best)) {
                    best = std::move(other);
                }
            }
        }
        return candidate.with_positive_amplitudes(best.parameters);
    }

    /// Of equally good fits it prefers the one with few negative parameters, and with small ones,
    /// since a wave's aliases fit as well as it does.
    static bool is_preferred(const FormulaCandidate& candidate, const Point& a, const Point& b) {
        const Context& context = candidate.context;
        const double margin =
            kTiedGap * candidate.squares.variance(a, a.parameters.size()) +
            kTiedRounding * real(context.rows.count()) * context.loss().rounding_variance();
        if (!(std::abs(a.sum_of_squares - b.sum_of_squares) < margin)) {
            return a.sum_of_squares < b.sum_of_squares;
        }
        const auto price_of = [](const Point& point) {
            const auto values = point.parameters.array();
            return kNegativePrice * real((values < 0.0).count()) +
                   (values.abs() + kTiny).log().sum();
        };
        return price_of(a) < price_of(b) - kLeastPreference;
    }

    /// The least squares lead most of the way, but outliers can make the start itself better.
    void refine_both_ways(FormulaCandidate& all, const Vector& start) {
        refine(all, own_, false);
        if (is_long(own_.rows)) {
            return;
        }
        const Vector direct = all.parameters();
        const Sample rows = by_squares(own_.rows.count());
        FormulaCandidate plain(task_, own_.on(rows), iterations_);
        const Descent squares = solve(plain, start);
        all.has_converged = all.has_converged || squares.converged;
        all.assign(squares.point.parameters);
        refine(all, own_, false);
        const auto loss_at = [&](const Vector& parameters) {
            return own_.loss()(all.squares.at(parameters).prediction);
        };
        if (loss_at(direct) < loss_at(all.parameters())) {
            all.assign(direct);
        }
    }

    const FormulaTask& task_;
    OwnContext own_;
    std::int64_t iterations_ = 0;
};

Vector parameters_of(const Expression& expression, const FormulaTask& task) {
    Vector values(task.start.size());
    for (Index j = 0; j < values.size(); ++j) {
        values[j] = expression.nodes[task.formula.places[j].front()].value;
    }
    return values;
}

/// It is first fitted under constant and under relative noise, since either fit may be far off
/// under the other. The last fit gives the median, as a fit of logarithms would.
FormulaFit fit_with_noise(const Problem& open, const FormulaTask& task, const Budget& budget) {
    std::vector<Noise> first{{}};
    if (const double least = open.data().observed.target.abs().minCoeff();
        least > kTiny / kPureFloor && open.data().observed.dy.size() == 0) {
        first.push_back({NoiseFamily::Relative, kPureFloor * least});
    }
    std::vector<Expression> formulas;
    for (const Noise& noise : first) {
        const FormulaFit fit = Fitter(NoisyProblem(open, {noise}).problem, task, budget).run();
        for (const auto& entry : fit.front.entries()) {
            formulas.push_back(entry.model.model.formula);
        }
    }
    if (formulas.empty()) {
        return {};
    }
    const Refit refit = [&](Expression& formula, const Context& context) {
        std::int64_t uncounted = 0;
        FormulaCandidate candidate(task, context, uncounted);
        const Point point =
            candidate.descend_from(candidate.squares, parameters_of(formula, task), kRoughly).point;
        formula = candidate.expression_at(point.parameters);
        Complexity complexity;
        complexity.parameters = real(point.parameters.size());
        return estimate(point.prediction, complexity, context);
    };
    Prices prices{Criterion::Evidence};
    prices.digit = 1.0;
    const Problem priced = open.with(prices, {kNoiseRows});
    NoiseFit best = find_noise(formulas, refit, {}, true, OwnContext(priced, budget), 1).best;
    FormulaTask last = task;
    last.start = parameters_of(best.total < kInfinity ? best.formula : formulas.front(), task);
    FormulaFit fit = Fitter(NoisyProblem(open, best.model).problem, last, budget).run();
    fit.noise = std::move(best.model);
    return fit;
}

/// Whether its fit is over within a moment, however it goes.
bool is_brief(const Problem& problem, const FormulaTask& task) {
    const Index count = task.start.size();
    const Index iteration = (problem.data().rows() + kRowsPerParameter * count) *
                            (task.formula.expression.size() + count * count);
    return !task.start.hasNaN() && !problem.by_evidence &&
           problem.objective.traits.is_sum_of_squares && iteration < kBriefIteration;
}

}  // namespace

FormulaFit fit_formula(const Data& given, const Objective& objective, const FormulaTask& task,
                       double seconds, const std::function<bool()>& go_on) {
    Data data = given;
    data.scaling.target_centre = 0.0;
    // The unit is a power of two, so that scaling by it is exact.
    const double largest = data.observed.target.abs().maxCoeff();
    data.scaling.target_scale = largest > kTiny ? std::ldexp(1.0, std::ilogb(largest)) : 1.0;
    data.observed.input_rounding = 0.0;
    Constraints constraints({}, data.box);
    constraints.add(std::make_shared<ResolvedWaves>(data, false));
    const Problem problem(data, objective, std::move(constraints), task.seed);

    Budget budget;
    budget.set_deadline(seconds);
    bool interrupted = false;
    const auto work = [&] {
        return problem.by_evidence ? fit_with_noise(problem, task, budget)
                                   : Fitter(problem, task, budget).run();
    };
    const auto stop = [&] {
        interrupted = true;
        budget.set_deadline(0.0);
    };
    FormulaFit fit = is_brief(problem, task) ? work() : run_watched(work, go_on, stop);
    if (budget.expired()) {
        fit.stop_reason = interrupted ? "interrupted" : "time";
    }
    return fit;
}

}  // namespace cfr
