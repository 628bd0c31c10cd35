#include "search/judge.hpp"

#include "search/description_length.hpp"
#include "search/tuning.hpp"

namespace cfr {
namespace {

bool goes_by_loss(const Prices& prices) {
    return prices.criterion == Criterion::Loss || prices.criterion == Criterion::Akaike;
}

double left_out_variance(LeastSquares& squares, const Point& point) {
    const Loss& loss = squares.loss();
    const Array left_out = squares.left_out_predictions(point);
    // Constants that all but cancel, as in c/x - d far from 0, hide their leverage in the rounding.
    const double growth = average_left_out_growth(real(point.parameters.size()), real(loss.rows()));
    return left_out.size() == 0 ? kInfinity
                                : std::max(loss.relative_variance(left_out),
                                           loss.relative_variance(point.prediction, growth));
}

/// Laplace's approximation charges each parameter for the share of its range that fits. The score
/// has the usual case. This is the rest: the digits of a frequency, or of terms that cancel.
double fine_tuning(const Matrix& equations, const Vector& parameters, double rows) {
    const Index count = parameters.size();
    Cholesky cholesky;
    const Matrix scaled = parameters.asDiagonal() * equations.topLeftCorner(count, count) *
                          parameters.asDiagonal() / rows;
    const Vector ridge = 1.0 + 1e-7 * scaled.diagonal().array();
    return cholesky.factor(scaled, ridge)
               ? std::max(0.0, cholesky.log_determinant() - kFreeTuning * real(count))
               : kInfinity;
}

double evidence_score(Candidate& candidate, const Point& point, const Context& context) {
    LeastSquares& squares = candidate.least_squares();
    const Matrix equations = squares.linearise(point);
    const Array leverage = squares.leverages(point, equations);
    if (leverage.size() == 0) {
        return kInfinity;
    }
    const double rows = real(context.rows.count());
    const Array unshared = (1.0 - leverage).max(kLeastUnshared);
    const double growth =
        std::max((point.residuals.square() / unshared).sum() / (point.sum_of_squares + kTiny),
                 rows / (rows - real(point.parameters.size())));
    const Evidence evidence =
        context.evidence(context.loss().relative_variance(point.prediction, growth));
    // A parameter that serves a row or two leaves those rows unpredicted.
    const double isolation = -(unshared.log() + leverage).sum();
    const double doubts =
        evidence.is_exact ? 0.0 : isolation + fine_tuning(equations, point.parameters, rows);
    return finite_or_infinite(score(evidence, candidate.complexity(), context.problem.prices) +
                              doubts);
}

double score_on_rows(Candidate& candidate, const Point& point, double loss,
                     const Context& context) {
    const Prices& prices = context.problem.prices;
    if (prices.criterion == Criterion::DescriptionLength) {
        return finite_or_infinite(2.0 * description_length(candidate, point, prices).total());
    }
    if (prices.criterion == Criterion::Evidence) {
        return evidence_score(candidate, point, context);
    }
    const double error = goes_by_loss(prices) ? context.loss().excess(loss)
                                              : left_out_variance(candidate.least_squares(), point);
    return score(context.evidence(error), candidate.complexity(), prices);
}

}  // namespace

Judgement judge(Candidate& candidate, const Context& context, Rigour rigour, double rival) {
    const Problem& problem = context.problem;
    const Point point = candidate.least_squares().at(candidate.parameters());
    Judgement judgement;
    judgement.loss = context.loss()(point.prediction);
    if (judgement.loss < kInfinity) {
        judgement.score = score_on_rows(candidate, point, judgement.loss, context);
        judgement.misfit =
            misfit(point.prediction, context.loss(), context.rows.count(), problem.prices);
    }
    if (judgement.score < rival) {
        candidate.round_constants(judgement);
    }
    if (!(judgement.score < rival)) {
        judgement.score = kInfinity;
        return judgement;
    }
    const Model model = candidate.printed();
    judgement.size = model.formula.size();
    if (!problem.constraints.allow(model, rigour, context.effort)) {
        return {};
    }
    if (problem.prices.minds_poles) {
        Certificate poles = problem.constraints.poles(model, rigour, context.effort);
        judgement.safe = poles.holds();
        judgement.pole = std::move(poles.witness);
    }
    if (!judgement.safe) {
        judgement.score += candidate.may_have_pole() ? price_of_pole(candidate) : kInfinity;
    } else if (problem.prices.extrapolation > 0.0 && !context.loss().is_exact(judgement.loss)) {
        judgement.score += problem.prices.extrapolation * candidate.extrapolation_penalty(rigour);
    }
    judgement.score = finite_or_infinite(judgement.score);
    return judgement;
}

double estimate(const Array& prediction, const Complexity& complexity, const Context& context) {
    const Loss& loss = context.loss();
    const double left_out = average_left_out_growth(complexity.parameters, real(loss.rows()));
    const double growth =
        context.problem.prices.criterion == Criterion::Evidence ? std::sqrt(left_out) : left_out;
    const double error = goes_by_loss(context.problem.prices)
                             ? loss.excess(loss(prediction))
                             : loss.relative_variance(prediction, growth);
    return score(context.evidence(error), complexity, context.problem.prices);
}

double misfit(const Array& prediction, const Loss& loss, Index rows, const Prices& prices) {
    const bool by_length = prices.criterion == Criterion::DescriptionLength;
    if (by_length && prices.sigma) {
        return real(rows) * loss.excess(loss(prediction)) / square(*prices.sigma);
    }
    const bool by_loss = goes_by_loss(prices) || (by_length && loss.traits().is_sum_of_squares);
    return real(rows) *
           std::log(by_loss ? loss.excess(loss(prediction)) : loss.relative_variance(prediction));
}

double price_of_pole(Candidate& candidate) {
    LeastSquares& squares = candidate.least_squares();
    squares.widen();  // Next to a pole a leverage differs from 1 only in its last digits.
    const Point point = squares.at(candidate.parameters());
    const Loss& loss = squares.loss();
    const double rows = real(loss.rows());
    const double overwhelming = kPolePrice + rows * std::log(kPoleGain);
    if (loss.is_exact_variance(loss.relative_variance(point.prediction))) {
        return overwhelming;
    }
    const Array leverage = squares.leverages(point);
    const double doubt = (leverage / (1.0 - leverage).max(1e-12)).sum() / rows;
    return leverage.size() == 0 ? kInfinity : overwhelming + rows * std::log1p(doubt);
}

}  // namespace cfr
