#include "linalg/qr.hpp"

namespace cfr {
namespace {

// What is left of a column beside the others, if it is only rounding.
constexpr double kDependent = 1e-13;

/// Householder's reflection, which gathers a head and a tail in the head. It overwrites the tail.
class Reflection {
public:
    Reflection(double& head, double* tail, Index rows) : direction_(tail, rows) {
        const double rest = safe_norm(direction_);
        if (rest < std::numeric_limits<double>::min()) {
            return;
        }
        const double gathered = -std::copysign(safe_norm(Eigen::Vector2d(head, rest)), head);
        direction_ *= 1.0 / (head - gathered);
        strength_ = (gathered - head) / gathered;
        head = gathered;
    }

    void apply(double& head, double* tail) const {
        Eigen::Map<Vector> rest(tail, direction_.size());
        const double share = strength_ * (head + direction_.dot(rest));
        head -= share;
        rest -= share * direction_;
    }

private:
    Eigen::Map<Vector> direction_;
    double strength_ = 0.0;
};

}  // namespace

double safe_norm(const Eigen::Ref<const Vector>& values) {
    const double squared = values.squaredNorm();
    if ((squared > 1e-280 && squared < 1e280) || std::isnan(squared) || values.size() == 0) {
        return std::sqrt(squared);
    }
    const double largest = values.cwiseAbs().maxCoeff();
    return largest > 0.0 ? largest * (values / largest).norm() : 0.0;
}

std::vector<double> row_norms(const Matrix& matrix) {
    std::vector<double> norms(matrix.rows());
    for (Index i = 0; i < matrix.rows(); ++i) {
        norms[i] = safe_norm(matrix.row(i).transpose());
    }
    return norms;
}

void qr_update(Matrix& r_factor, Matrix& block, Index rows) {
    for (Index j = 0; j < r_factor.cols(); ++j) {
        const Reflection reflection(r_factor(j, j), block.col(j).data(), rows);
        for (Index k = j + 1; k < r_factor.cols(); ++k) {
            reflection.apply(r_factor(j, k), block.col(k).data());
        }
    }
}

PivotedQr::PivotedQr(const Matrix& r_factor, std::vector<Index> candidates)
    : parameters(std::move(candidates)), norms(r_factor.cols() - 1) {
    const Index rows = r_factor.rows();
    for (Index j = 0; j < norms.size(); ++j) {
        norms[j] = safe_norm(r_factor.col(j));
    }
    const auto has_no_effect = [&](Index j) { return !std::isnormal(norms[j]); };
    parameters.erase(std::remove_if(parameters.begin(), parameters.end(), has_no_effect),
                     parameters.end());
    Matrix work(rows, count() + 1);
    for (Index j = 0; j < count(); ++j) {
        work.col(j) = r_factor.col(parameters[j]) / norms[parameters[j]];
    }
    work.col(count()) = r_factor.col(norms.size());

    // QR with pivoting: the column with most that is new comes next.
    Index rank = 0;
    for (; rank < count(); ++rank) {
        Index pivot = 0;
        const auto unexplained = work.block(rank, rank, rows - rank, count() - rank);
        if (!(unexplained.colwise().squaredNorm().maxCoeff(&pivot) > square(kDependent))) {
            break;
        }
        work.col(rank).swap(work.col(rank + pivot));
        std::swap(parameters[rank], parameters[rank + pivot]);
        const Reflection reflection(work(rank, rank), &work(rank + 1, rank), rows - rank - 1);
        for (Index k = rank + 1; k <= count(); ++k) {
            reflection.apply(work(rank, k), &work(rank + 1, k));
        }
    }
    factor.setZero(rank + 1, rank + 1);
    factor.topLeftCorner(rank, rank) =
        work.topLeftCorner(rank, rank).triangularView<Eigen::Upper>();
    factor.col(rank).head(rank) = work.col(count()).head(rank);
    parameters.resize(rank);
}

Vector PivotedQr::expanded(const Vector& step) const {
    Vector whole = Vector::Zero(norms.size());
    for (Index j = 0; j < count(); ++j) {
        whole[parameters[j]] = step[j] / norms[parameters[j]];
    }
    return whole;
}

Vector PivotedQr::solution() const { return expanded(back_substitute(factor)); }

Vector linear_regression(const Matrix& design, const Vector& target) {
    Matrix rows(design.rows(), design.cols() + 1);
    rows << design, target;
    Matrix r_factor = Matrix::Zero(rows.cols(), rows.cols());
    qr_update(r_factor, rows, rows.rows());
    return PivotedQr(r_factor).solution();
}

Matrix regular_inverse(const Matrix& r_factor, double least) {
    const Index count = r_factor.cols() - 1;
    Matrix inverse(count, count);
    Matrix system = r_factor;
    for (Index j = 0; j < count; ++j) {
        system.col(count).setUnit(j);
        inverse.col(j) = back_substitute(system);
    }
    double squares = 0.0;
    for (Index j = 0; j < count; ++j) {
        squares += (inverse.row(j) * safe_norm(r_factor.col(j))).squaredNorm();
    }
    return squares * square(least) < 1.0 ? inverse : Matrix();
}

Vector back_substitute(const Matrix& r_factor) {
    const Index count = r_factor.cols() - 1;
    Vector solution = r_factor.col(count).head(count);
    for (Index j = count - 1; j >= 0; --j) {
        solution[j] /= r_factor(j, j);
        solution.head(j) -= solution[j] * r_factor.col(j).head(j);
    }
    return solution;
}

}  // namespace cfr
