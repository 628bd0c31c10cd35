#include "methods/formula/formula_fit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/watch.hpp"
#include "eval/waves.hpp"
#include "fit/nelder_mead.hpp"
#include "fit/trust_region.hpp"
#include "linalg/qr.hpp"
#include "methods/formula/starts.hpp"

namespace cfr {
namespace {

constexpr Index kRowsForStarts = 1'000;
constexpr Index kRowsForApproach = 20'000;  // A longer table only sees the last few steps
constexpr DescentOptions kRoughly{40, 1e-2};

bool is_long(const InputView& inputs) { return inputs.rows() > 2 * kRowsForApproach; }

/// A power of two, so that scaling by it is exact.
double unit_of(const ArrayView& target) {
    const double largest = target.abs().maxCoeff();
    return largest > kTiny ? std::ldexp(1.0, std::ilogb(largest)) : 1.0;
}

/// The task on all of its rows or on a random few.
struct Stage {
    Stage(const FormulaTask& task, Index most_rows, const Objective& kind, Effort& effort)
        : rows(task.inputs.rows() <= most_rows
                   ? row_range(0, task.inputs.rows())
                   : Random(task.seed, 0).sample(most_rows, task.inputs.rows())),
          copy(length(rows) < task.inputs.rows() ? Matrix(task.inputs(rows, Eigen::indexing::all))
                                                 : Matrix()),
          inputs(copy.size() == 0 ? task.inputs : view_of(copy)),
          held_loss(
              Loss::calibrated({kind, task.observed, rows, 0.0, unit_of(task.observed.target)})),
          curve(task.formula, inputs, loss, task.bounds),
          problem(curve, loss, effort) {}

    RowList rows;
    Matrix copy;
    InputView inputs;
    std::unique_ptr<const Loss> held_loss;
    const Loss& loss = *held_loss;
    FormulaCurve curve;
    LeastSquares problem;
};

class Fitter {
public:
    Fitter(const FormulaTask& task, const Budget& budget)
        : task_(task), budget_(budget), squares_(task.objective.as_squares()) {
        if (task.formula.expression.count(Op::Sin) + task.formula.expression.count(Op::Cos) > 0) {
            const Matrix ranges = ranges_of(task.inputs);
            box_ = {ranges.col(0), ranges.col(1)};
        }
    }

    FormulaFit run() {
        Vector start = task_.start.hasNaN() ? best_start() : task_.start;
        if (is_long(task_.inputs)) {
            Stage some(task_, kRowsForApproach, squares_, effort_);
            start = solve(some, start).point.parameters;
        }
        Stage all(task_, task_.inputs.rows(), task_.objective, effort_);
        Descent descent;
        if (budget_.expired()) {
            all.curve.predict(descent.point.parameters = start, descent.point.prediction);
        } else if (all.loss.traits().is_sum_of_squares) {
            descent = solve(all, start);
        } else {
            descent = is_long(all.inputs) ? refine(all, start) : refine_both_ways(all, start);
        }
        const Vector parameters = with_reduced_phases(descent.point.parameters);
        if (parameters != descent.point.parameters) {
            all.curve.predict(parameters, descent.point.prediction);
        }
        return {expression_at(parameters),
                all.loss(descent.point.prediction),
                descent.converged ? "converged" : "stalled",
                iterations_,
                effort_.evaluations,
                keeps_digits(parameters, task_.inputs)};
    }

private:
    Descent go_down(LeastSquares& problem, const FormulaCurve& curve, const Vector& start,
                    const DescentOptions& options) {
        Descent descent = descend(problem, curve, start, options, budget_);
        iterations_ += descent.iterations;
        // Far out a phase has lost its digits, so the fit must go on from its reduced value.
        const Vector reduced = with_reduced_phases(descent.point.parameters);
        if (reduced != descent.point.parameters && descent.point.sum_of_squares < kInfinity) {
            descent = descend(problem, curve, reduced, options, budget_);
            iterations_ += descent.iterations;
        }
        return descent;
    }

    [[nodiscard]] Expression expression_at(const Vector& parameters) const {
        Formula fitted = task_.formula;
        fitted.assign(parameters);
        return std::move(fitted.expression);
    }

    /// Each phase within half a turn of its start, or of 0, as far as its bounds allow.
    [[nodiscard]] Vector with_reduced_phases(Vector parameters) const {
        for (Index j = 0; box_ && j < parameters.size(); ++j) {
            const double low = task_.bounds.low[j];
            const double high = task_.bounds.high[j];
            const double anchor = std::isnan(task_.start[j])
                                      ? std::clamp(0.0, low + kPi, std::max(low + kPi, high - kPi))
                                      : task_.start[j];
            const double reduced =
                reduced_phase(expression_at(parameters), task_.formula.places[j], anchor, *box_);
            parameters[j] = low <= reduced && reduced <= high ? reduced : parameters[j];
        }
        return parameters;
    }

    [[nodiscard]] bool keeps_digits(const Vector& parameters, const InputView& rows) const {
        if (!box_) {
            return true;
        }
        const Expression expression = expression_at(parameters);
        return wave_extent(expression, *box_).keeps_digits() ||
               wave_extent(expression, rows).keeps_digits();
    }

    [[nodiscard]] std::vector<Index> linear_parameters() const {
        return task_.formula.linear_among(row_range(0, task_.start.size()));
    }

    /// A long step can land on the mirror image of the fit that the start points to.
    static void restore_signs(Stage& stage, const Vector& start, Point& end) {
        const auto crossed = (end.parameters.array() * start.array() < 0.0).eval();
        const auto attempt = [&](const Vector& parameters) {
            Point other = stage.problem.at(stage.curve.bounded(parameters));
            if (other.sum_of_squares <= (1.0 + 1e-14) * end.sum_of_squares) {
                end = std::move(other);
            }
        };
        if (crossed.count() > 1) {
            attempt(crossed.select(-end.parameters, end.parameters));
        }
        for (Index j = 0; j < start.size(); ++j) {
            if (end.parameters[j] * start[j] < 0.0) {
                Vector mirrored = end.parameters;
                mirrored[j] = -mirrored[j];
                attempt(mirrored);
            }
        }
    }

    /// The plain descent goes where the start points. If it gets lost, one that solves for the
    /// linear parameters at each step, and so ignores their starts, often doesn't.
    Descent solve(Stage& stage, const Vector& start) {
        Descent plain = go_down(stage.problem, stage.curve, start, {});
        if (!is_long(stage.inputs)) {
            restore_signs(stage, start, plain.point);
        }
        if ((plain.converged && !plain.singular) || budget_.expired()) {
            return plain;
        }
        stage.curve.solve_for(linear_parameters());
        const Descent projected = go_down(stage.problem, stage.curve, start, {});
        stage.curve.solve_for({});
        Descent other = go_down(stage.problem, stage.curve, projected.point.parameters, {});
        return other.point.sum_of_squares < (1.0 - 1e-9) * plain.point.sum_of_squares ? other
                                                                                      : plain;
    }

    /// Each round descends from the best of a few draws, so that the rounds end in different
    /// minima.
    Vector best_start() {
        Stage stage(task_, kRowsForStarts, squares_, effort_);
        const std::vector<Index> linear = linear_parameters();
        stage.curve.solve_for(linear);
        Starts starts(task_.formula, stage.inputs, stage.loss.target_scale(), task_.start,
                      task_.bounds);
        const Index drawn =
            task_.start.array().isNaN().count() - task_.start(linear).array().isNaN().count();
        const Index rounds = drawn == 0 ? 1 : std::min<Index>(8 + 12 * drawn, 100);
        const Index draws = drawn == 0               ? 1
                            : starts.has_frequency() ? 50 + 2 * stage.inputs.rows() / 3
                                                     : 30;
        Random random(task_.seed, 1);
        Point best;
        for (Index round = 0; round < rounds && (round == 0 || !budget_.expired()); ++round) {
            Point first = stage.problem.at(starts.draw(random));
            for (Index draw = 1; draw < draws && !budget_.expired(); ++draw) {
                Point next = stage.problem.at(starts.draw(random));
                if (next.sum_of_squares < first.sum_of_squares) {
                    first = std::move(next);
                }
            }
            Point end = go_down(stage.problem, stage.curve, first.parameters, kRoughly).point;
            if (round == 0 ||
                (is_preferred(stage, end, best) && keeps_digits(end.parameters, stage.inputs))) {
                best = std::move(end);
            }
        }
        // A sign may not matter, as a width's doesn't.
        for (Index j = 0; j < best.parameters.size(); ++j) {
            if (best.parameters[j] < 0.0 && std::isnan(task_.start[j])) {
                Vector mirrored = best.parameters;
                mirrored[j] = -mirrored[j];
                Point other = stage.problem.at(stage.curve.bounded(mirrored));
                if (is_preferred(stage, other, best)) {
                    best = std::move(other);
                }
            }
        }
        return box_ ? with_positive_amplitudes(best.parameters) : best.parameters;
    }

    /// Only parameters that stand once, with neither a start nor a bound, are ours to turn.
    [[nodiscard]] Vector with_positive_amplitudes(Vector parameters) const {
        const Formula& formula = task_.formula;
        Expression expression = expression_at(parameters);
        for (Index i = 0; i < expression.size(); ++i) {
            const Index j = formula.parameter_at[i];
            expression.nodes[i].fixed =
                j == Formula::kNoParameter || formula.places[j].size() > 1 ||
                !std::isnan(task_.start[j]) || std::isfinite(task_.bounds.low[j]) ||
                std::isfinite(task_.bounds.high[j]);
        }
        make_amplitudes_positive(expression, *box_);
        for (Index j = 0; j < parameters.size(); ++j) {
            parameters[j] = expression.nodes[formula.places[j].front()].value;
        }
        return parameters;
    }

    /// Of fits that are equally good, the one with the fewest negative parameters, and then the one
    /// with the smallest: a wave's aliases fit as well as it does.
    static bool is_preferred(const Stage& stage, const Point& a, const Point& b) {
        const double margin = 1e-3 * stage.problem.variance(a, a.parameters.size()) +
                              1e3 * real(stage.inputs.rows()) * stage.loss.rounding_variance();
        if (!(std::abs(a.sum_of_squares - b.sum_of_squares) < margin)) {
            return a.sum_of_squares < b.sum_of_squares;
        }
        const auto oddness = [](const Point& point) {
            const auto values = point.parameters.array();
            return 3.0 * real((values < 0.0).count()) + (values.abs() + kTiny).log().sum();
        };
        return oddness(a) < oddness(b) - 0.5;
    }

    /// The least squares lead most of the way, but outliers can make the start itself better.
    Descent refine_both_ways(Stage& stage, const Vector& start) {
        Stage plain(task_, stage.inputs.rows(), squares_, effort_);
        const Descent squares = solve(plain, start);
        Descent descent = refine(stage, squares.point.parameters);
        descent.converged = descent.converged || squares.converged;
        Descent direct = refine(stage, start);
        const auto loss = [&](const Descent& each) { return stage.loss(each.point.prediction); };
        return loss(direct) < loss(descent)
                   ? Descent{std::move(direct.point), 0, direct.converged || descent.converged}
                   : descent;
    }

    /// For an objective that is no sum of squares: ever sharper surrogates, then the simplex. Over
    /// many rows the kinks average out, and a blunt surrogate is enough.
    Descent refine(Stage& stage, const Vector& start) {
        Descent best{stage.problem.at(start)};
        double lowest = stage.loss(best.point.prediction);
        if (start.size() == 0 || lowest == kInfinity) {
            return best;
        }
        for (const double softness : {0.3, 0.03, 3e-3, 3e-4}) {
            if (budget_.expired() || (is_long(stage.inputs) && softness < 0.01)) {
                return best;
            }
            LeastSquares problem(stage.curve, stage.loss, effort_, softness);
            Descent next = go_down(problem, stage.curve, best.point.parameters,
                                   {100, is_long(stage.inputs) ? kNearEnough : 1e-4});
            best.converged = best.converged || next.converged;
            if (const double loss = stage.loss(next.point.prediction); loss < lowest) {
                lowest = loss;
                best.point = std::move(next.point);
            }
        }
        // Along axes that each move the predictions by about the size of the errors
        const Point origin = stage.problem.at(best.point.parameters);
        const PivotedQr model(r_factor_at(stage.problem, origin, budget_),
                              row_range(0, start.size()));
        const double sigma = std::sqrt(stage.problem.variance(origin, model.count()));
        Matrix axes = model.factor;
        const auto place = [&](const Vector& moves) {
            axes.col(model.count()).head(model.count()) = sigma * moves;
            return stage.curve.bounded(origin.parameters + model.expanded(back_substitute(axes)));
        };
        if (model.count() > 0 && !budget_.expired()) {
            Array prediction;
            const auto cost = [&](const Vector& moves) {
                stage.curve.predict(place(moves), prediction);
                ++effort_.evaluations;
                return stage.loss(prediction);
            };
            Vector moves = Vector::Zero(model.count());
            nelder_mead(cost, moves, {4, 200 * model.count(), 50 * model.count(), 1.0}, budget_);
            best.point = stage.problem.at(place(moves));
        }
        return best;
    }

    const FormulaTask& task_;
    const Budget& budget_;
    Objective squares_;       ///< With the objective's own factors for the rows
    std::optional<Box> box_;  ///< Of the inputs, if the formula has a wave
    Effort effort_;
    std::int64_t iterations_ = 0;
};

/// Whether its fit is over within a moment, however it goes.
bool is_brief(const FormulaTask& task) {
    const Index count = task.start.size();
    const Index iteration =
        (task.inputs.rows() + 10 * count) * (task.formula.expression.size() + count * count);
    return !task.start.hasNaN() && task.objective.traits.is_sum_of_squares && iteration < 100'000;
}

}  // namespace

FormulaFit fit_formula(const FormulaTask& task, double seconds,
                       const std::function<bool()>& go_on) {
    Budget budget;
    budget.set_deadline(seconds);
    bool interrupted = false;
    const auto work = [&] { return Fitter(task, budget).run(); };
    const auto stop = [&] {
        interrupted = true;
        budget.set_deadline(0.0);
    };
    FormulaFit fit = is_brief(task) ? work() : run_watched(work, go_on, stop);
    if (budget.expired()) {
        fit.stop_reason = interrupted ? "interrupted" : "time";
    }
    return fit;
}

}  // namespace cfr
