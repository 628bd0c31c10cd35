#pragma once

// A barrier keeps a fraction's denominator from 0 during a fit. It acts on a few watched points,
// which follow the denominator's minima and stay with the fraction from fit to fit.

#include "fraction/kernel.hpp"
#include "methods/fraction/tuning.hpp"

namespace cfr {

using Slots = std::vector<Slot>;

/// A fraction must have no pole in the box, and had better have none in the margin.
struct Domain {
    Box box;
    Box margin;
    Array reference;  ///< A typical point. The denominator is measured against its value here.
};

class PoleBarrier {
public:
    static constexpr Index kPoints = 2 * kStripRows;
    using Heights = Eigen::Array<double, kPoints, 1>;

    /// This one is not enabled.
    PoleBarrier() = default;
    explicit PoleBarrier(const Domain& domain);

    [[nodiscard]] bool enabled() const { return domain_ != nullptr; }

    /// There is one for each watched point, and the penalty is the sum of their squares.
    [[nodiscard]] Heights residuals(Kernel& kernel) const;

    /// The penalty of the worst point in the box plus that of the worst in the margin.
    [[nodiscard]] double worst_penalty(Kernel& kernel) const;

    /// The residuals' derivatives by the coefficients in `slots`, and a last column of -residuals.
    [[nodiscard]] Matrix linearise(Kernel& kernel, const Slots& slots) const;

    /// Looks for points that are lower than the watched ones. True if it now watches one.
    bool find_minima(Kernel& kernel, Random& random);

    /// Watches a point of the box, in place of the safest.
    void watch(Kernel& kernel, const Array& point);

    /// A barrier that has been loaded is not enabled until it is given its domain again.
    void persist(Archive& archive) {
        archive(points_);
        archive.require(points_.size() == 0 ||
                        (points_.rows() == kPoints && points_.cols() == archive.inputs + 1));
    }
    void attach(const Domain& domain) { domain_ = points_.size() > 0 ? &domain : nullptr; }

private:
    /// Gives each point's denominator over the first point's, which is the reference, and that too.
    [[nodiscard]] std::pair<Heights, double> heights(Kernel& kernel) const;

    const Domain* domain_ = nullptr;
    Matrix points_;  ///< A strip in the box, then a strip in the margin
};

}  // namespace cfr
