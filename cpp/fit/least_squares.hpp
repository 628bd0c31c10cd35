#pragma once

// Every fit is posed as a sum of squares, whatever the loss.

#include "core/budget.hpp"
#include "fit/curve.hpp"
#include "loss/loss.hpp"

namespace cfr {

/// A curve's parameters and how it fits with them.
struct Point {
    Vector parameters;
    Array prediction;
    Array residuals;
    double sum_of_squares = kInfinity;  ///< Infinite if a prediction is not finite
};

/// A curve under any loss, as a sum of squares: the loss's own, or its surrogate near the first
/// point. The Jacobian only ever exists in blocks.
class LeastSquares {
public:
    static constexpr double kSearchSoftness = 0.3;

    LeastSquares(Curve& curve, const Loss& loss, Effort& effort, double softness = kSearchSoftness);

    [[nodiscard]] Curve& curve() const { return curve_; }
    [[nodiscard]] Effort& effort() const { return effort_; }
    [[nodiscard]] const Loss& loss() const { return loss_; }

    /// Fills in the rest of a point from its parameters.
    void evaluate(Point& point);
    Point at(Vector parameters);

    /// The residual variance that a point implies, if so many of its parameters were fitted.
    [[nodiscard]] double variance(const Point& point, Index fitted) const;

    /// The derivatives of the residuals by the errors.
    const Array& row_scales(const Point& point);

    /// The lower triangle of [J r]ᵀ[J r]: the Gram matrix, with Jᵀr in a row below.
    Matrix linearise(const Point& point);

    /// Each row's prediction as it would be had the row been left out of the fit, to first order.
    /// Empty if the fit is singular.
    Array left_out_predictions(const Point& point);

    /// The diagonal of the hat matrix, or nothing if the fit is singular.
    Array leverages(const Point& point, Matrix equations);
    Array leverages(const Point& point) { return leverages(point, linearise(point)); }

    /// From now on it and its curve work in double precision.
    void widen() {
        needs_double_ = true;
        curve_.widen();
    }

private:
    template <class Visitor>
    void for_each_block(const Point& point, const Visitor& visitor);

    void fill_residuals(const Array& prediction, Array& residuals, Array* slopes);

    Curve& curve_;
    const Loss& loss_;
    Smoothing smoothing_;
    double normaliser_ = 0.0;  ///< It keeps a surrogate's residuals at about the errors' size.
    Array slopes_;
    Effort& effort_;
    bool needs_double_ = false;
    Columns<float> single_block_;
    Columns<double> double_block_;
};

}  // namespace cfr
