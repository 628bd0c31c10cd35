#include "fit/trust_region.hpp"

#include "linalg/qr.hpp"

namespace cfr {
namespace {

constexpr double kRounding = std::numeric_limits<double>::epsilon();
constexpr int kMostTrials = 40;

/// The best step of a linear model that is about `radius` long at most, when weighted by `metric`.
Vector step_within(const PivotedQr& model, const Vector& metric, double radius) {
    const Index count = model.count();
    Matrix damped = model.factor;
    Matrix rows;
    double damping = 0.0;
    for (int round = 0;; ++round) {
        Vector step = back_substitute(damped);
        const double size = safe_norm(metric.cwiseProduct(step));
        if (!(size > 1.1 * radius) || round == 10) {
            return step;
        }
        // Newton's method on 1/size, which is nearly linear in the damping and never overshoots
        Vector slope = metric.cwiseProduct(metric.cwiseProduct(step) / size);
        for (Index j = 0; j < count; ++j) {
            slope[j] = (slope[j] - damped.col(j).head(j).dot(slope.head(j))) / damped(j, j);
        }
        damping += (size / radius - 1.0) / slope.squaredNorm();
        rows.setZero(count, count + 1);
        rows.diagonal() = std::sqrt(damping) * metric;
        damped = model.factor;
        qr_update(damped, rows, count);
    }
}

class TrustRegion {
public:
    TrustRegion(LeastSquares& squares, const Box& bounds, Vector start, const Budget& budget)
        : squares_(squares),
          bounds_(bounds),
          budget_(budget),
          count_(start.size()),
          metric_(Vector::Zero(count_)),
          target_size_((squares.loss().response().target * squares.loss().response().root_weight)
                           .matrix()
                           .norm()),
          at_(squares.at(std::move(start))) {}

    Descent run(const DescentOptions& options) && {
        Descent descent;
        double last_reach = kInfinity;
        while (at_.sum_of_squares < kInfinity && descent.iterations < options.iterations &&
               !budget_.expired()) {
            r_factor_ = r_factor_at(squares_, at_, budget_);
            if (budget_.expired() || !r_factor_.allFinite()) {
                break;
            }
            ++descent.iterations;
            const std::vector<Index> free = free_parameters();
            const PivotedQr model(r_factor_, free);
            descent.singular = model.count() < length(free);

            // How far the best step would move the predictions, and how far rounding does
            const double reach = model.factor.col(model.count()).head(model.count()).norm();
            const double noise =
                kRounding * (target_size_ + safe_norm(model.norms.cwiseProduct(at_.parameters)));
            const double sigma = std::sqrt(squares_.variance(at_, model.count()));
            descent.converged = reach <= kNearEnough * sigma + 4.0 * noise;

            // The last digits don't show in the sum of squares, but they do in the steps' length.
            const double blur = 4.0 * noise * std::sqrt(at_.sum_of_squares);
            const bool is_blind = descent.converged && square(reach) < blur;
            if (reach <= options.tolerance * sigma || (is_blind && reach >= last_reach) ||
                !advance(model, is_blind ? blur : 0.0)) {
                break;
            }
            last_reach = reach;
        }
        descent.point = std::move(at_);
        return descent;
    }

private:
    /// All but those that press against a bound.
    [[nodiscard]] std::vector<Index> free_parameters() const {
        std::vector<Index> free;
        free.reserve(count_);
        for (Index j = 0; j < count_; ++j) {
            if (!is_blocked(j, r_factor_.col(j).dot(r_factor_.col(count_)))) {
                free.push_back(j);
            }
        }
        return free;
    }

    [[nodiscard]] bool is_blocked(Index j, double direction) const {
        return (direction < 0.0 && at_.parameters[j] <= bounds_.low[j]) ||
               (direction > 0.0 && at_.parameters[j] >= bounds_.high[j]);
    }

    /// A parameter at a bound sits out a step that would cross it.
    [[nodiscard]] Vector feasible_step(const PivotedQr& model) const {
        const Vector metric =
            metric_(model.parameters).cwiseQuotient(model.norms(model.parameters));
        Vector step = model.expanded(step_within(model, metric, radius_));
        std::vector<Index> kept = model.parameters;
        const auto is_stopped = [&](Index j) { return is_blocked(j, step[j]); };
        kept.erase(std::remove_if(kept.begin(), kept.end(), is_stopped), kept.end());
        return length(kept) == model.count() ? step : feasible_step(PivotedQr(r_factor_, kept));
    }

    /// Moves downhill, or uphill by less than `allowance`. False if it finds no such step.
    bool advance(const PivotedQr& model, double allowance) {
        metric_ = metric_.cwiseMax(model.norms);
        squares_.curve().release(metric_);
        if (radius_ == 0.0) {
            radius_ = safe_norm(metric_.cwiseProduct(at_.parameters));
            radius_ = radius_ > 0.0 ? radius_ : std::sqrt(at_.sum_of_squares);
        }
        for (int trial = 0; trial < kMostTrials && !budget_.expired(); ++trial) {
            const Vector step = feasible_step(model);
            trial_.parameters = bounds_.nearest(at_.parameters + step);
            if (trial_.parameters == at_.parameters || !trial_.parameters.allFinite()) {
                return false;
            }
            const Vector change =
                r_factor_.leftCols(count_).lazyProduct(trial_.parameters - at_.parameters);
            const double foretold = change.dot(2.0 * r_factor_.col(count_) - change);
            squares_.evaluate(trial_);
            const double gain = at_.sum_of_squares - trial_.sum_of_squares + allowance;
            const double size = safe_norm(metric_.cwiseProduct(step));
            if (!(gain > 0.25 * std::abs(foretold))) {
                radius_ = (gain > -at_.sum_of_squares ? 0.5 : 0.2) * std::min(radius_, size);
            } else if (gain > 0.75 * foretold) {
                radius_ = std::max(radius_, 2.0 * size);
            }
            if (gain > 1e-4 * std::abs(foretold) && trial_.parameters.allFinite()) {
                std::swap(at_, trial_);
                return true;
            }
        }
        return false;
    }

    LeastSquares& squares_;
    const Box& bounds_;
    const Budget& budget_;
    Index count_;
    Vector metric_;  ///< The most effect that each parameter has had
    double target_size_;
    double radius_ = 0.0;
    Point at_;
    Point trial_;
    Matrix r_factor_;
};

}  // namespace

Matrix r_factor_at(LeastSquares& squares, const Point& point, const Budget& budget) {
    const Index count = point.parameters.size();
    const Index total = point.prediction.size();
    const Array& scales = squares.row_scales(point);
    Matrix r_factor = Matrix::Zero(count + 1, count + 1);
    Matrix block(std::min(Index{256}, total), count + 1);
    for (Index first = 0; first < total && (first == 0 || !budget.expired());
         first += block.rows()) {
        const Index rows = std::min(block.rows(), total - first);
        squares.curve().differentiate(point.parameters, first, rows, scales, block);
        block.col(count).head(rows) = point.residuals.segment(first, rows);
        qr_update(r_factor, block, rows);
    }
    ++squares.effort().evaluations;
    return r_factor;
}

Descent descend(LeastSquares& squares, const Box& bounds, Vector start,
                const DescentOptions& options, const Budget& budget) {
    return TrustRegion(squares, bounds, std::move(start), budget).run(options);
}

}  // namespace cfr
