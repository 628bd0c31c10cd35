#pragma once

// These kernels suit the tall, narrow and small matrices of curve fitting, where Eigen's general
// ones spend most of their time packing and dispatching.

#include "core/types.hpp"

namespace cfr {

template <class Scalar>
using Columns = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

/// Columns of equal length, a multiple of 16, that lie `stride` apart.
template <class Scalar>
struct ColumnSpan {
    const Scalar* data;
    Index rows;
    Index count;
    Index stride;
};

template <class Scalar>
ColumnSpan(const Scalar*, Index, Index, Index) -> ColumnSpan<Scalar>;

/// sum += leftᵀ·right. If both are the same columns, only the lower triangle is valid.
template <class Scalar>
void add_products(const ColumnSpan<Scalar>& left, const ColumnSpan<Scalar>& right, Matrix& sum);

/// Adds to the lower triangle of sum that of columnsᵀ·columns.
inline void add_gram(const Matrix& columns, Matrix& sum) {
    const ColumnSpan<double> span{columns.data(), columns.rows(), columns.cols(), columns.rows()};
    add_products(span, span, sum);
}

/// The factor L of a symmetric matrix L·Lᵀ.
class Cholesky {
public:
    /// A block for `whitened_norms` has a multiple of this many rows.
    static constexpr Index kRowsAtOnce = 32;

    /// Factors the leading part of `lower` + diag(`extra`), of extra's size.
    /// False if that is not positive definite.
    bool factor(const Matrix& lower, const Vector& extra);

    [[nodiscard]] double log_determinant() const {
        return -2.0 * lower_.diagonal().array().log().sum();
    }
    [[nodiscard]] Vector solve(Vector right) const;

    /// The squared length of L⁻¹·row for each of the first rows of `block`, which it overwrites.
    template <class Scalar>
    void whitened_norms(Columns<Scalar>& block, Index rows, double* norms) const;

private:
    Index size_ = 0;
    Matrix lower_;  ///< With reciprocals on the diagonal, and padded below
};

}  // namespace cfr
