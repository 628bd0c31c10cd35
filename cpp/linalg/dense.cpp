#include "linalg/dense.hpp"

#include <algorithm>
#include <array>

namespace cfr {
namespace {

constexpr int kRegisterBytes = std::max(EIGEN_IDEAL_MAX_ALIGN_BYTES, 16);
// Twelve sums and four operands fill the sixteen vector registers.
constexpr int kTileRows = 4;
constexpr int kTileColumns = 3;
constexpr Index kChunk = 16;

template <class Scalar, int Count>
std::array<const Scalar*, Count> tile_columns(const ColumnSpan<Scalar>& span, Index first) {
    std::array<const Scalar*, Count> columns{};
    for (int i = 0; i < Count; ++i) {
        columns[i] = span.data + std::min(first + i, span.count - 1) * span.stride;
    }
    return columns;
}

template <class Scalar>
void add_tile(const ColumnSpan<Scalar>& left, const ColumnSpan<Scalar>& right, Index top,
              Index start, Matrix& sum) {
    constexpr int kLanes = kRegisterBytes / sizeof(Scalar);
    using Register = Eigen::Array<Scalar, kLanes, 1>;
    const auto a = tile_columns<Scalar, kTileRows>(left, top);
    const auto b = tile_columns<Scalar, kTileColumns>(right, start);
    std::array<std::array<Register, kTileColumns>, kTileRows> tile;
    for (auto& row : tile) {
        row.fill(Register::Zero());
    }
    for (Index k = 0; k < left.rows; k += kLanes) {
        const Register b0 = Register::Map(b[0] + k);
        const Register b1 = Register::Map(b[1] + k);
        const Register b2 = Register::Map(b[2] + k);
        for (int i = 0; i < kTileRows; ++i) {
            const Register factor = Register::Map(a[i] + k);
            tile[i][0] += factor * b0;
            tile[i][1] += factor * b1;
            tile[i][2] += factor * b2;
        }
    }
    Eigen::Matrix<double, kTileRows, kTileColumns> totals;
    for (int j = 0; j < kTileColumns; ++j) {
        for (int i = 0; i < kTileRows; ++i) {
            totals(i, j) = tile[i][j].sum();
        }
    }
    if (top + kTileRows <= left.count && start + kTileColumns <= right.count) {
        sum.block<kTileRows, kTileColumns>(top, start) += totals;
        return;
    }
    for (Index j = start; j < std::min(start + kTileColumns, right.count); ++j) {
        for (Index i = top; i < std::min(top + kTileRows, left.count); ++i) {
            sum(i, j) += totals(i - top, j - start);
        }
    }
}

}  // namespace

template <class Scalar>
void add_products(const ColumnSpan<Scalar>& left, const ColumnSpan<Scalar>& right, Matrix& sum) {
    const bool symmetric = left.data == right.data && left.count == right.count;
    for (Index start = 0; start < right.count; start += kTileColumns) {
        for (Index top = symmetric ? start : 0; top < left.count; top += kTileRows) {
            add_tile(left, right, top, start, sum);
        }
    }
}

bool Cholesky::factor(const Matrix& lower, const Vector& extra) {
    using Chunk = Eigen::Array<double, kChunk, 1>;
    size_ = extra.size();
    lower_.setZero(size_ + kChunk, size_);
    for (Index j = 0; j < size_; ++j) {
        lower_.col(j).segment(j, size_ - j) = lower.col(j).segment(j, size_ - j);
        lower_(j, j) += extra[j];
        double reciprocal = 0.0;
        for (Index top = j; top < size_; top += kChunk) {
            Chunk column = Chunk::Map(&lower_(top, j));
            for (Index k = 0; k < j; ++k) {
                column -= lower_(j, k) * Chunk::Map(&lower_(top, k));
            }
            if (top == j) {
                if (!(column[0] > 0.0)) {
                    return false;
                }
                reciprocal = 1.0 / std::sqrt(column[0]);
            }
            Chunk::Map(&lower_(top, j)) = column * reciprocal;
        }
        lower_(j, j) = reciprocal;
    }
    return true;
}

Vector Cholesky::solve(Vector right) const {
    for (Index j = 0; j < size_; ++j) {
        right[j] *= lower_(j, j);
        right.tail(size_ - j - 1) -= right[j] * lower_.col(j).segment(j + 1, size_ - j - 1);
    }
    for (Index j = size_ - 1; j >= 0; --j) {
        right[j] -= lower_.col(j).segment(j + 1, size_ - j - 1).dot(right.tail(size_ - j - 1));
        right[j] *= lower_(j, j);
    }
    return right;
}

template <class Scalar>
void Cholesky::whitened_norms(Columns<Scalar>& block, Index rows, double* norms) const {
    using Chunk = Eigen::Array<Scalar, kRowsAtOnce, 1>;
    const Columns<Scalar> upper = lower_.topRows(size_).transpose().template cast<Scalar>();
    for (Index top = 0; top < rows; top += kRowsAtOnce) {
        Chunk total = Chunk::Zero();
        for (Index j = 0; j < size_; ++j) {
            Chunk column = Chunk::Map(&block(top, j));
            for (Index k = 0; k < j; ++k) {
                column -= upper(k, j) * Chunk::Map(&block(top, k));
            }
            column *= upper(j, j);
            Chunk::Map(&block(top, j)) = column;
            total += column.square();
        }
        std::copy_n(total.data(), std::min(kRowsAtOnce, rows - top), norms + top);
    }
}

template void add_products(const ColumnSpan<float>&, const ColumnSpan<float>&, Matrix&);
template void add_products(const ColumnSpan<double>&, const ColumnSpan<double>&, Matrix&);
template void Cholesky::whitened_norms(Columns<float>&, Index, double*) const;
template void Cholesky::whitened_norms(Columns<double>&, Index, double*) const;

}  // namespace cfr
