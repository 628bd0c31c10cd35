#include "linalg/subset.hpp"

namespace cfr {
namespace {

constexpr Index kMostColumns = 14;
constexpr Index kMostScarce = 2;
constexpr double kExactShare = 1e-25;     // Of the target's sum of squares
constexpr double kLeastNewShare = 1e-18;  // The share of a column that the chosen ones must leave

/// Adds the column that helps most for its price, again and again.
std::vector<Index> extended(std::vector<Index> chosen, Matrix rest, Vector residual,
                            const Array& prices, Index first_scarce, Index most) {
    const Array whole = rest.colwise().squaredNorm();
    const double exact = kExactShare * residual.squaredNorm();
    const Index rows = rest.rows();
    Index scarce = 0;
    for (Index step = 0; step < std::min(most, rows / 2); ++step) {
        if (step == length(chosen)) {
            const double left = residual.squaredNorm();
            const Array fresh = rest.colwise().squaredNorm();
            const Array after =
                (left - (rest.transpose() * residual).array().square() / fresh).max(1e-14 * left);
            const Array scores = (fresh > kLeastNewShare * whole)
                                     .select(real(rows) * after.log() + prices, kInfinity);
            Index best = 0;
            const Index open = scarce < kMostScarce ? scores.size() : first_scarce;
            if (left <= exact || !(scores.head(open).minCoeff(&best) < kInfinity)) {
                break;
            }
            chosen.push_back(best);
        }
        scarce += chosen[step] >= first_scarce ? 1 : 0;
        const Vector unit = rest.col(chosen[step]).normalized();
        residual -= unit.dot(residual) * unit;
        for (auto column : rest.colwise()) {
            column -= unit.dot(column) * unit;
        }
    }
    return chosen;
}

/// The best of the subsets that are left as the weakest column is dropped, again and again.
Subset thinned(std::vector<Index> chosen, const Matrix& columns, const Vector& target,
               const Array& prices) {
    Subset best;
    const double rows = real(columns.rows());
    while (!chosen.empty()) {
        // Gram-Schmidt on the columns and the target, which also builds the inverse of R.
        const Index count = length(chosen);
        Matrix basis(columns.rows(), count + 1);
        basis << columns(Eigen::placeholders::all, chosen), target;
        Matrix inverse = Matrix::Identity(count + 1, count + 1);
        for (Index i = 0; i < count; ++i) {
            inverse.col(i) /= basis.col(i).norm();
            basis.col(i).normalize();
            for (Index j = i + 1; j <= count; ++j) {
                const double overlap = basis.col(i).dot(basis.col(j));
                basis.col(j) -= overlap * basis.col(i);
                inverse.col(j) -= overlap * inverse.col(i);
            }
        }
        const Vector weights = -inverse.col(count).head(count);
        const double left = basis.col(count).squaredNorm() + kExactShare * target.squaredNorm();
        if (const double score = rows * std::log(left) + prices(chosen).sum(); score < best.score) {
            best = {chosen, weights, score};
        }
        const Array increases = weights.array().square() /
                                inverse.topLeftCorner(count, count).rowwise().squaredNorm().array();
        Index weakest = 0;
        (rows * (increases / left).log1p() - prices(chosen)).minCoeff(&weakest);
        chosen.erase(chosen.begin() + weakest);
    }
    return best;
}

}  // namespace

Subset exact_subset(const Matrix& columns, const Vector& target, const Array& prices,
                    Effort& effort) {
    const Index count = columns.cols();
    std::vector<Index> chosen = extended({}, columns, target, prices, count, count);
    effort.spend_on_pass(0.4 * real(columns.size() * count));
    if (length(chosen) == std::min(count, columns.rows() / 2)) {
        return {};
    }
    effort.spend(0.15 * real(columns.rows()) * std::pow(real(length(chosen)), 3));
    return thinned(std::move(chosen), columns, target, prices);
}

Subset choose_subset(const Matrix& columns, const Vector& target, const Array& prices,
                     Index first_scarce, Effort& effort) {
    Subset best;
    for (int round = 0; round < 2; ++round) {
        // The first column was chosen when least was known, so the second round does without it.
        std::vector<Index> start = best.columns;
        start.erase(start.begin(), start.begin() + std::min<Index>(1, length(start)));
        Subset next =
            thinned(extended(std::move(start), columns, target, prices, first_scarce, kMostColumns),
                    columns, target, prices);
        if (next.score < best.score) {
            best = std::move(next);
        }
        effort.spend_on_pass(real(columns.rows() * kMostColumns) *
                             (0.35 * real(columns.cols()) + 25.0));
    }
    return best;
}

}  // namespace cfr
