#include "linalg/linear.hpp"

#include <Eigen/QR>

namespace cfr {

Vector linear_regression(Matrix design, const Vector& target) {
    // With columns of equal length, which ones count as dependent doesn't hang on their units.
    const Array lengths = design.colwise().norm().transpose().array().max(kTiny);
    design.array().rowwise() /= lengths.transpose();
    Eigen::ColPivHouseholderQR<Eigen::Ref<Matrix>> qr(design);
    qr.setThreshold(1e-11);
    const Index rank = qr.rank();

    Vector rotated = target;
    double scratch = 0.0;
    for (Index k = 0; k < rank; ++k) {
        const Index below = design.rows() - k;
        rotated.tail(below).applyHouseholderOnTheLeft(design.col(k).tail(below - 1),
                                                      qr.hCoeffs()[k], &scratch);
    }
    design.topLeftCorner(rank, rank)
        .triangularView<Eigen::Upper>()
        .solveInPlace(rotated.head(rank));
    Vector solution = Vector::Zero(design.cols());
    for (Index k = 0; k < rank; ++k) {
        const Index column = qr.colsPermutation().indices()[k];
        solution[column] = rotated[k] / lengths[column];
    }
    return solution;
}

}  // namespace cfr
