#include "fit/nelder_mead.hpp"

namespace cfr {
namespace {

constexpr double kSmallestSpread = 1e-10;
constexpr double kLeastApproach = 0.05;

using Cost = std::function<double(const Vector&)>;

class Simplex {
public:
    Simplex(const Cost& cost, const Vector& start, double start_cost, double step,
            const Budget& budget)
        : cost_(cost),
          budget_(budget),
          vertices_(start.replicate(1, start.size() + 1)),
          costs_(Array::Constant(start.size() + 1, start_cost)) {
        vertices_.diagonal().array() += step;
        best_ = start.size();
        reevaluate();
    }

    [[nodiscard]] double best_cost() const { return costs_[best_]; }
    [[nodiscard]] double worst_cost() const { return costs_.maxCoeff(); }
    [[nodiscard]] Vector best() const { return vertices_.col(best_); }
    [[nodiscard]] bool collapsed() const {
        return !(worst_cost() - best_cost() > kSmallestSpread * std::abs(best_cost()));
    }

    void iterate() {
        Index worst = 0;
        const double highest = costs_.maxCoeff(&worst);
        costs_[worst] = -kInfinity;
        const double second = costs_.maxCoeff();
        costs_[worst] = highest;
        centroid_ = (sum_ - vertices_.col(worst)) / real(vertices_.rows());

        const double reflected = probe(worst, 1.0, reflection_);
        if (reflected < best_cost()) {
            const double expanded = probe(worst, 2.0, other_);
            expanded < reflected ? replace(worst, other_, expanded)
                                 : replace(worst, reflection_, reflected);
        } else if (reflected < second) {
            replace(worst, reflection_, reflected);
        } else if (const double contracted = probe(worst, reflected < highest ? 0.5 : -0.5, other_);
                   contracted < std::min(reflected, highest)) {
            replace(worst, other_, contracted);
        } else {
            vertices_ = 0.5 * (vertices_.colwise() + best());
            reevaluate();
        }
    }

private:
    double probe(Index worst, double reach, Vector& point) {
        point = centroid_ + reach * (centroid_ - vertices_.col(worst));
        return cost_(point);
    }

    void replace(Index vertex, const Vector& point, double cost) {
        sum_ += point - vertices_.col(vertex);
        vertices_.col(vertex) = point;
        best_ = cost < best_cost() ? vertex : best_;
        costs_[vertex] = cost;
    }

    /// All vertices but the best have moved.
    void reevaluate() {
        const Index kept = best_;
        for (Index i = 0; i < costs_.size(); ++i) {
            if (i != kept) {
                other_ = vertices_.col(i);
                costs_[i] = budget_.expired() ? kInfinity : cost_(other_);
                best_ = costs_[i] < best_cost() ? i : best_;
            }
        }
        sum_ = vertices_.rowwise().sum();
    }

    const Cost& cost_;
    const Budget& budget_;
    Matrix vertices_;
    Array costs_;
    Index best_ = 0;
    Vector sum_;
    Vector centroid_;
    Vector reflection_;
    Vector other_;
};

}  // namespace

double nelder_mead(const Cost& cost, Vector& point, const SimplexOptions& options,
                   const Budget& budget) {
    double lowest = cost(point);
    for (Index run = 0; run < options.runs && point.size() > 0 && !budget.expired(); ++run) {
        const double before = lowest;
        Simplex simplex(cost, point, lowest, options.step, budget);
        for (Index i = 0, idle = 0; i < options.iterations && idle < options.stagnation &&
                                    !simplex.collapsed() && !budget.expired();
             ++i) {
            const double highest = simplex.worst_cost();
            simplex.iterate();
            // In many dimensions the best vertex waits while the others close in on it.
            const bool closer =
                simplex.worst_cost() - lowest < (1.0 - kLeastApproach) * (highest - lowest);
            idle = simplex.best_cost() < lowest || closer ? 0 : idle + 1;
            lowest = simplex.best_cost();
        }
        point = simplex.best();
        lowest = simplex.best_cost();
        if (!(lowest < before)) {
            break;  // The next run would repeat this one.
        }
    }
    return lowest;
}

}  // namespace cfr
