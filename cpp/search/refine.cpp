#include "search/refine.hpp"

#include "fit/nelder_mead.hpp"
#include "fit/trust_region.hpp"
#include "linalg/qr.hpp"
#include "search/tuning.hpp"

namespace cfr {
namespace {

class Refinement {
public:
    Refinement(Candidate& candidate, const Context& context, bool was_safe)
        : candidate_(candidate),
          squares_(candidate.least_squares()),
          context_(context),
          was_safe_(was_safe),
          best_(candidate.parameters()),
          lowest_(loss_at(best_)) {}

    bool run() {
        const double first = lowest_;
        if (best_.size() == 0 || context_.loss().is_exact(first) || !(first < kInfinity)) {
            return false;
        }
        // On the search's own rows, the last digits of a sum of squares may cost more than they
        // gain, as when a step grows so steep that one row decides its place.
        const LossTraits& traits = context_.loss().traits();
        if (traits.is_sum_of_squares && &context_.rows == &context_.problem.sample()) {
            highest_score_ = judge(candidate_, context_, Rigour::Thorough).score + kRefitAllowance;
        }
        // Over many rows the kinks average out, and a blunt surrogate is enough.
        const bool is_long = context_.rows.count() > kLongTable;
        for (const double softness : kSoftnesses) {
            LeastSquares surrogate(squares_.curve(), context_.loss(), context_.effort, softness);
            // A short fit comes first, since a long one may end too close to a pole.
            for (const Thoroughness& thoroughness :
                 {kShortRefit, is_long ? kLongTableRefit : kFullRefit}) {
                attempt(candidate_.descend(surrogate, best_, thoroughness).parameters);
            }
            if (traits.is_sum_of_squares || !traits.has_surrogate ||
                (is_long && softness <= kSoftnesses[1])) {
                break;
            }
        }
        if (!traits.is_sum_of_squares && !(is_long && traits.has_surrogate)) {
            search_by_simplex();
        }
        candidate_.assign(best_);
        return lowest_ < first;
    }

private:
    double loss_at(const Vector& parameters) {
        squares_.curve().predict(parameters, prediction_);
        ++context_.effort.evaluations;
        return context_.loss()(prediction_);
    }

    bool is_acceptable() {
        return context_.allows(candidate_.printed(), was_safe_) &&
               (highest_score_ == kInfinity ||
                judge(candidate_, context_, Rigour::Thorough).score <= highest_score_);
    }

    void attempt(const Vector& parameters) {
        candidate_.assign(parameters);
        const Vector taken = candidate_.parameters();
        if (const double loss = loss_at(taken); loss < lowest_ && is_acceptable()) {
            best_ = taken;
            lowest_ = loss;
        }
    }

    /// The step that best moves the predictions by so much, as a factor of the Jacobian.
    PivotedQr steps_towards(Point point, const Array& change) {
        point.residuals = squares_.row_scales(point) * change;
        return PivotedQr(r_factor_at(squares_, point, context_.budget));
    }

    /// Each axis moves the predictions by about the size of the errors. A statistic mostly wants a
    /// factor and an offset of the model, so those two go first.
    void search_by_simplex() {
        const Point point = squares_.at(best_);
        const PivotedQr scaling = steps_towards(point, point.prediction);
        const double sigma = std::sqrt(squares_.variance(point, scaling.count()));
        Matrix axes(best_.size(), 2);
        axes << scaling.solution() / std::sqrt(point.prediction.square().mean() + kTiny),
            steps_towards(point, Array::Ones(point.prediction.size())).solution();
        search_along(sigma * axes, kCalibrationStep);

        axes.resize(best_.size(), scaling.count());
        Matrix system = scaling.factor;
        for (Index j = 0; j < axes.cols(); ++j) {
            system.col(axes.cols()).setUnit(j);
            axes.col(j) = scaling.expanded(back_substitute(system));
        }
        search_along(sigma * axes, 1.0);
    }

    void search_along(const Matrix& axes, double step) {
        const Vector origin = best_;
        const auto place = [&](const Vector& moves) {
            return candidate_.within_bounds(origin + axes * moves);
        };
        const Index scale = std::min(axes.cols(), kMostSimplexScale);
        Vector moves = Vector::Zero(axes.cols());
        nelder_mead([&](const Vector& at) { return loss_at(place(at)); }, moves,
                    {kSimplex.runs, kSimplex.iterations * scale, kSimplex.stagnation * scale, step},
                    context_.budget);
        attempt(place(moves));
    }

    Candidate& candidate_;
    LeastSquares& squares_;
    const Context& context_;
    bool was_safe_;
    Array prediction_;
    Vector best_;
    double lowest_;
    double highest_score_ = kInfinity;
};

double all_rows_work(Index size, const Problem& problem) {
    const Data& data = problem.data();
    return real(data.counted_rows()) *
           (50.0 + 10.0 * real(data.inputs.cols()) + real(size) * (2.0 + 0.01 * real(size)));
}

}  // namespace

bool affords_all_rows(Index size, const Problem& problem, double run_work) {
    return problem.refit_rows() < problem.data().counted_rows() &&
           problem.objective.traits.is_sum_of_squares &&
           all_rows_work(size, problem) < kAllRowsShare * run_work;
}

bool step_on_all_rows(Candidate& candidate, const std::function<Matrix(const Sample&)>& linearise,
                      const Context& context, bool was_safe) {
    const Data& data = context.data();
    const Vector start = candidate.parameters();
    const Index count = start.size();
    const Index rows = data.counted_rows();
    const Index most = std::max<Index>(kBlockCells / (data.inputs.cols() + 1), 1);
    Matrix equations = Matrix::Zero(count + 1, count + 1);
    for (Index first = 0; first < rows; first += most) {
        if (context.budget.expired()) {
            return false;
        }
        const Sample block(data, context.problem.objective,
                           data.counted(first, std::min(most, rows - first)));
        // Each block's loss has a unit of its own, and weights that average 1.
        const ArrayView& weights = data.observed.weights;
        const double weight = weights.size() > 0 ? weights(block.source_rows).mean() : 1.0;
        equations += weight * block.loss().unit() / context.loss().unit() * linearise(block);
    }
    Cholesky cholesky;
    if (!cholesky.factor(equations, 1e-12 * damping_metric(equations, 0.0))) {
        return false;
    }
    LeastSquares& squares = candidate.least_squares();
    const double before = squares.at(start).sum_of_squares;
    candidate.assign(start + cholesky.solve(equations.row(count).head(count)));
    const double rise = (squares.at(candidate.parameters()).sum_of_squares / before - 1.0) *
                        real(context.rows.count());
    // To the sample, the minimum of all rows is worse by about one unit of χ² for each parameter.
    if (rise < kPlausibleRise * real(count + 1) && context.allows(candidate.printed(), was_safe)) {
        return true;
    }
    candidate.assign(start);
    return false;
}

bool refine(Candidate& candidate, const Context& context, bool was_safe) {
    return Refinement(candidate, context, was_safe).run();
}

double refining_work(Index size, const Problem& problem, double run_work) {
    const double iteration = 0.002 * square(real(size)) + 0.3 * real(size);
    const Index sample = problem.sample().count();
    const Index more = problem.refit_rows() > sample ? problem.refit_rows() : 0;
    return iteration * real(12 * more + 150 * sample) +
           20.0 * real(more * problem.data().inputs.cols()) + 2e6 +
           (affords_all_rows(size, problem, run_work) ? all_rows_work(size, problem) : 0.0);
}

}  // namespace cfr
