#pragma once

// A curve lets one fitter serve every kind of model.

#include "linalg/dense.hpp"

namespace cfr {

/// All that the fitter knows of a model: predictions and their derivatives by its parameters.
class Curve {
public:
    Curve() = default;
    Curve(const Curve&) = delete;
    Curve& operator=(const Curve&) = delete;
    virtual ~Curve() = default;

    /// For all rows, padding included.
    virtual void predict(const Vector& parameters, Array& prediction) = 0;

    /// A curve may set its linear parameters to their best values as it predicts. Marquardt's
    /// method then iterates only the others: that is variable projection, with Kaufman's Jacobian.
    virtual void project(Vector& parameters, Array& prediction) { predict(parameters, prediction); }

    /// Takes nearly all damping off the parameters that `project` sets.
    virtual void release(Vector& /*damping*/) const {}

    /// Writes the Jacobian of `rows` rows from `first`, each times its `scale`, to the block's top.
    virtual void differentiate(const Vector& parameters, Index first, Index rows,
                               const Array& scale, Columns<float>& block) = 0;
    virtual void differentiate(const Vector& parameters, Index first, Index rows,
                               const Array& scale, Columns<double>& block) = 0;

    /// What one row's prediction costs, in units of work.
    [[nodiscard]] virtual double row_work() const = 0;

    /// Whether its Jacobian keeps within the range of single precision.
    [[nodiscard]] virtual bool allows_single_precision() const { return true; }

    /// From now on it works in double precision.
    virtual void widen() {}

    /// A sum of squares that holds the parameters back. It counts as χ², that is relative to the
    /// residual variance, so it has no say in an exact fit.
    virtual double penalty(const Vector& /*parameters*/) { return 0.0; }

    /// Adds `strength` times the penalty's normal equations to those of `LeastSquares::linearise`.
    virtual void add_penalty(const Vector& /*parameters*/, double /*strength*/,
                             Matrix& /*equations*/) {}

    /// Lets the penalty take on terms that it finds lacking at `trial`. True if it did.
    virtual bool tighten(const Vector& /*trial*/) { return false; }
};

}  // namespace cfr
