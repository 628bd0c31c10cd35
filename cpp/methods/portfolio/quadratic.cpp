#include "methods/portfolio/quadratic.hpp"

#include "linalg/dense.hpp"

namespace cfr {

std::optional<Quadratic> fit_quadratic(Matrix inputs, const Array& target,
                                       const Array& root_weight) {
    const Index count = inputs.cols();
    const Index terms = (count + 1) * (count + 2) / 2;
    inputs.rowwise() -= inputs.colwise().mean().eval();
    Matrix columns = Matrix::Zero(round_up(inputs.rows(), kStripRows), terms + 1);
    auto rows = columns.topRows(inputs.rows());
    rows.col(0).setOnes();
    rows.middleCols(1, count) = inputs;
    for (Index i = 0, next = count + 1; i < count; ++i) {
        for (Index j = 0; j <= i; ++j) {
            rows.col(next++) = inputs.col(i).cwiseProduct(inputs.col(j));
        }
    }
    const Eigen::ArrayX<bool> counts = target.isFinite() && root_weight.isFinite();
    rows.col(terms) = counts.select(target, 0.0);
    rows.array().colwise() *= counts.select(root_weight, 0.0);
    Matrix equations = Matrix::Zero(terms + 1, terms + 1);
    add_gram(columns, equations);
    Cholesky cholesky;
    if (!cholesky.factor(equations, 1e-11 * equations.diagonal().head(terms))) {
        return std::nullopt;
    }
    const Vector weights = cholesky.solve(equations.row(terms).head(terms));
    Quadratic fit{Matrix(count, count), rows.col(terms) - rows.leftCols(terms) * weights};
    for (Index i = 0, next = count + 1; i < count; ++i) {
        for (Index j = 0; j <= i; ++j) {
            fit.hessian(i, j) = fit.hessian(j, i) = weights[next++] * (i == j ? 2.0 : 1.0);
        }
    }
    return fit;
}

}  // namespace cfr
