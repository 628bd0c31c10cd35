#include "fit/levenberg_marquardt.hpp"

namespace cfr {
namespace {

constexpr int kTrials = 8;

class Marquardt {
public:
    Marquardt(LeastSquares& squares, Vector start, const MarquardtOptions& options)
        : squares_(squares),
          curve_(squares.curve()),
          count_(start.size()),
          damping_(options.damping),
          levelling_(options.levelling),
          at_(squares.at(std::move(start))) {
        curve_.tighten(at_.parameters);
    }

    [[nodiscard]] bool can_move() const { return count_ > 0 && at_.sum_of_squares < kInfinity; }
    MarquardtSummary summary() && { return {std::move(at_), damping_}; }

    /// Takes one downhill step and returns its gain in χ², or 0 if there is none to take.
    double iterate() {
        const Matrix data = squares_.linearise(at_);
        Vector metric = damping_metric(data, levelling_);
        curve_.release(metric);
        variance_ = squares_.variance(at_, count_);
        restate(data);
        for (int trial = 1; trial <= kTrials; ++trial) {
            squares_.effort().spend(0.015 * real(count_ * count_ * (count_ + 60)) + 500.0);
            if (!cholesky_.factor(equations_, damping_ * metric)) {
                damping_ *= 10.0;
                continue;
            }
            const Vector gradient = equations_.row(count_).head(count_);
            const Vector step = cholesky_.solve(gradient);
            trial_.parameters = at_.parameters + step;
            squares_.evaluate(trial_);
            double gain = cost_ - cost(trial_);
            if (gain > 0.0 && curve_.tighten(trial_.parameters)) {
                gain = cost(at_) - cost(trial_);
                if (!(gain > 0.0)) {
                    restate(data);
                }
            }
            if (gain > 0.0) {
                // Nielsen's rule: the better the gain was foretold, the less damping.
                const double foretold = step.dot(gradient + damping_ * metric.cwiseProduct(step));
                damping_ *= std::max(0.2, 1.0 - std::pow(2.0 * gain / foretold - 1.0, 3));
                damping_ = std::max(damping_, 1e-15);
                std::swap(at_, trial_);
                return gain / variance_;
            }
            damping_ *= 4.0 * trial;
        }
        return 0.0;
    }

private:
    void restate(const Matrix& data) {
        equations_ = data;
        curve_.add_penalty(at_.parameters, variance_, equations_);
        cost_ = cost(at_);
    }

    double cost(const Point& point) {
        return point.sum_of_squares + variance_ * curve_.penalty(point.parameters);
    }

    LeastSquares& squares_;
    Curve& curve_;
    Index count_;
    double damping_;
    double levelling_;
    Point at_;
    Point trial_;
    double variance_ = 0.0;
    double cost_ = 0.0;
    Matrix equations_;
    Cholesky cholesky_;
};

}  // namespace

Vector damping_metric(const Matrix& equations, double levelling) {
    const Array diagonal = equations.diagonal().head(equations.rows() - 1);
    // A formula may have no parameters, and Eigen's mean of nothing reads memory that isn't there.
    const double mean = diagonal.sum() / real(std::max<Index>(diagonal.size(), 1));
    return diagonal + (levelling * mean + 1e-200);
}

MarquardtSummary levenberg_marquardt(LeastSquares& squares, Vector start,
                                     const MarquardtOptions& options, const Budget& budget) {
    Marquardt method(squares, std::move(start), options);
    for (int i = 0; i < options.thoroughness.iterations && method.can_move() && !budget.expired();
         ++i) {
        if (method.iterate() <= options.thoroughness.tolerance) {
            break;
        }
    }
    return std::move(method).summary();
}

}  // namespace cfr
