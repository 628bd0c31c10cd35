#include "methods/team/coupling.hpp"

#include "loss/row_minima.hpp"
#include "methods/team/tuning.hpp"

namespace cfr {

Mixing::Mixing(const InputView& target, const double* matrices, bool shared, Index members)
    : target_(target), matrices_(matrices), shared_(shared), members_(members) {
    // A member's error is read off as if the others could be anything. Where the mixing has full
    // rank, that frees its response from their errors; elsewhere those act as noise, which fades.
    const Index count = shared ? 1 : target.rows();
    estimators_.assign(members, Matrix::Zero(target.cols(), count));
    weights_.setZero(count, members);
    Cholesky cholesky;
    for (Index row = 0; row < count; ++row) {
        const Matrix gram = matrix(row).transpose().lazyProduct(matrix(row));
        if (!cholesky.factor(gram, 1e-9 * gram.diagonal().array() + kTiny)) {
            continue;
        }
        for (Index member = 0; member < members; ++member) {
            const Vector inverse = cholesky.solve(Vector::Unit(members, member));
            const double share = gram.col(member).dot(inverse);
            if (share > 0.0) {
                estimators_[member].col(row) = matrix(row).lazyProduct(inverse) / share;
                weights_(row, member) = share / inverse[member];
            }
        }
    }
}

Eigen::Map<const Mixing::RowMajor> Mixing::matrix(Index row) const {
    return {matrices_ + (shared_ ? 0 : row) * target_.cols() * members_, target_.cols(), members_};
}

Matrix Mixing::residuals(const Matrix& outputs, Effort& effort) const {
    CFR_CHECK(outputs.rows() == target_.rows() && outputs.cols() == members_);
    Matrix result = target_.transpose();
    Vector own(members_);
    for (Index row = 0; row < outputs.rows(); ++row) {
        own = outputs.row(row);
        result.col(row) -= matrix(row).lazyProduct(own);
    }
    effort.spend_on_pass(real(result.size() * (members_ + 4)));
    return result;
}

double Mixing::error(const Matrix& outputs, Effort& effort) {
    return finite_or_infinite(residuals(outputs, effort).cwiseAbs().sum() / real(outputs.rows()));
}

PartialResponse Mixing::response(const Matrix& outputs, Index member, Effort& effort) {
    const Matrix missing = residuals(outputs, effort);
    PartialResponse response{outputs.col(member), Array(outputs.rows())};
    for (Index row = 0; row < outputs.rows(); ++row) {
        response.target[row] += estimators_[member].col(shared_ ? 0 : row).dot(missing.col(row));
        response.weight[row] = weights_(shared_ ? 0 : row, member);
    }
    return response;
}

ErrorFunction::ErrorFunction(Function function, Index rows, Index members)
    : function_(std::move(function)),
      lowest_(Array::Constant(rows, kInfinity)),
      reach_(Array::Ones(members)) {}

Array ErrorFunction::call(const Matrix& outputs, Effort& effort) {
    Array errors = function_(outputs);
    errors = errors.isFinite().select(errors, kInfinity);
    lowest_ = lowest_.min(errors);
    effort.spend_on_pass(10'000.0 + 10.0 * real(outputs.size()));
    return errors;
}

double ErrorFunction::error(const Matrix& outputs, Effort& effort) {
    return call(outputs, effort).mean();
}

PartialResponse ErrorFunction::response(const Matrix& outputs, Index member, Effort& effort) {
    Matrix trial = outputs;
    const RowLoss along = [&](const Array& values) {
        trial.col(member) = values;
        return call(trial, effort);
    };
    const Array now = outputs.col(member);
    double reach = kReachGrowth * reach_[member];
    RowMinima best = row_minima(along, now, reach, kSections);
    const auto at_edge = [&] { return ((best.place - now).abs() > kEdge * reach).count(); };
    for (int i = 0; i < kWidenings && kRowsPerStray * at_edge() > now.size(); ++i) {
        reach *= kWidening;
        best = row_minima(along, now, reach, kSections);
    }
    const double step = std::sqrt((best.place - now).square().mean()) + kLeastMove * reach;
    reach_[member] = (best.place - now).abs().maxCoeff() + kLeastMove * reach;
    const Array above = along(best.place + step);
    const Array curvature = above + along(best.place - step) - 2.0 * best.value;
    return {best.place, (curvature.isFinite() && curvature > 0.0).select(curvature, 0.0)};
}

}  // namespace cfr
