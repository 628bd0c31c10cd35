#pragma once

#include <vector>

#include "core/data.hpp"
#include "formula/jacobian.hpp"

// The factor R of [J r] = Q·R, for a Jacobian J and residuals r. It says all that the normal
// equations do, but with twice their digits.
namespace cfr {

/// The Euclidean length, in any units.
double safe_norm(const Eigen::Ref<const Vector>& values);
std::vector<double> row_norms(const Matrix& matrix);

/// Makes `triangle` the factor of its own rows and the block's first ones, which it overwrites.
void absorb(Matrix& triangle, Matrix& block, Index rows);

/// Absorbs each row of a table, times its `scale`. The residuals are `target` less the formula.
void absorb_table(Matrix& triangle, Jacobian& jacobian, const ArrayView& target,
                  const ArrayView& scale);

/// A factor's least-squares problem, in as many of some parameters as the rows tell apart.
struct Determined {
    Determined(const Matrix& triangle, std::vector<Index> candidates);

    [[nodiscard]] Index count() const { return length(parameters); }

    /// From a step in the units of `factor`, to one for all parameters in their own.
    [[nodiscard]] Vector expanded(const Vector& step) const;

    std::vector<Index> parameters;
    Vector norms;   ///< Of all columns of J
    Matrix factor;  ///< The R of these parameters' columns, each of length 1, and of r
};

/// The inverse of a factor's part for J. Empty if some combination of J's columns, each of length
/// 1, may be shorter than `least`.
Matrix regular_inverse(const Matrix& triangle, double least);

/// The least-squares solution of a factor whose columns are independent.
Vector solve_triangle(const Matrix& triangle);

}  // namespace cfr
