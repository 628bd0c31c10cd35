#pragma once

// The factor R of [J r] = Q·R, for a Jacobian J and residuals r, says all that the normal equations
// do, but with twice their digits.

#include "core/data.hpp"

namespace cfr {

/// The Euclidean length, in any units.
double safe_norm(const Eigen::Ref<const Vector>& values);
std::vector<double> row_norms(const Matrix& matrix);

/// Makes `r_factor` the factor of its own rows and the block's first ones, which it overwrites.
void qr_update(Matrix& r_factor, Matrix& block, Index rows);

/// A factor's least-squares problem, in as many of some parameters as the rows tell apart.
struct PivotedQr {
    PivotedQr(const Matrix& r_factor, std::vector<Index> candidates);
    explicit PivotedQr(const Matrix& r_factor)
        : PivotedQr(r_factor, row_range(0, r_factor.cols() - 1)) {}

    [[nodiscard]] Index count() const { return length(parameters); }

    /// The least-squares solution, for all parameters in their own units.
    [[nodiscard]] Vector solution() const;

    /// From a step in the units of `factor`, to one for all parameters in their own.
    [[nodiscard]] Vector expanded(const Vector& step) const;

    std::vector<Index> parameters;
    Vector norms;   ///< Of all columns of J
    Matrix factor;  ///< The R of these parameters' columns, each of length 1, and of r
};

/// The coefficients that bring design × coefficients closest to the target. A dependent column gets
/// 0.
Vector linear_regression(const Matrix& design, const Vector& target);

/// The inverse of a factor's part for J. Empty if some combination of J's columns, each of length
/// 1, may be shorter than `least`.
Matrix regular_inverse(const Matrix& r_factor, double least);

/// The least-squares solution of a factor whose columns are independent.
Vector back_substitute(const Matrix& r_factor);

}  // namespace cfr
