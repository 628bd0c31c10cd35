#include "methods/mcts/term_library.hpp"

namespace cfr::mcts {
namespace {

// Differences of moments lose so many digits that smaller shares than these mean nothing.
constexpr double kLeastVariance = 1e-6;
constexpr double kLeastMisfit = 1e-9;

void append(Array& items, double item) {
    items.conservativeResize(items.size() + 1);
    items[items.size() - 1] = item;
}

}  // namespace

TermLibrary::TermLibrary(const Array& target, const Array& weight)
    : weight_(weight / weight.sum()), values_(0, target.size()) {
    const Array centred = target - (weight_ * target).sum();
    weighted_target_ = weight_ * centred / std::sqrt((weight_ * centred.square()).sum());
}

double TermLibrary::price(Index nodes) { return std::exp(kSketchNodePrice * real(nodes)); }

TermLibrary::Moments TermLibrary::moments_of(const Array& values) const {
    CFR_DCHECK(values.size() == weight_.size());
    const double mean = (weight_ * values).sum();
    const double variance = (weight_ * (values - mean).square()).sum();
    const double deviation = std::sqrt(variance);
    const double correlation = (weighted_target_ * values).sum() / deviation;
    return {mean, deviation, correlation,
            variance > kLeastVariance * square(mean) && std::isnormal(square(variance)) &&
                std::isfinite(correlation)};
}

void TermLibrary::keep(const Expression& term, const Array& values) {
    const Moments moments = moments_of(values);
    if (count() == kMostTerms || !moments.varies) {
        return;
    }
    const Array unit = values / std::hypot(moments.mean, moments.deviation);
    if (((values_ * (weight_ * unit).matrix()).array().abs() > 1.0 - 1e-12).any()) {
        return;
    }
    terms_.push_back(term);
    values_.conservativeResize(count(), Eigen::NoChange);
    values_.row(count() - 1) = unit;
    squares_ = values_.array().square();
    const Moments kept = moments_of(unit);
    append(means_, kept.mean);
    append(inverse_deviations_, 1.0 / kept.deviation);
    append(correlations_, kept.correlation);
    append(prices_, price(term.size() + 1));
}

TermLibrary::Match TermLibrary::best_match(const Array& values) {
    const Moments term = moments_of(values);
    if (!term.varies) {
        return {};
    }
    const double alone = 1.0 - square(term.correlation);
    Match best{std::max(alone, kLeastMisfit)};
    if (terms_.empty()) {
        return best;
    }
    const auto sum_over_rows = [&](Array& sums, const Matrix& table, const auto& factors) {
        row_factors_ = factors;
        sums.resize(count());
        sums.matrix().noalias() = table * row_factors_;
    };
    const auto consider = [&](const auto& misfits, bool multiplies) {
        misfits_ = misfits.max(kLeastMisfit) * prices_;
        if (misfits_.minCoeff() < best.misfit) {
            best.misfit = misfits_.minCoeff(&best.partner);
            best.multiplies = multiplies;
        }
    };
    sum_over_rows(product_means_, values_, weight_ * values);
    const auto overlaps =
        (product_means_ - term.mean * means_) * inverse_deviations_ * (1.0 / term.deviation);
    consider(alone - (correlations_ - term.correlation * overlaps).square() /
                         (1.0 - overlaps.square()).max(kLeastVariance),
             false);
    sum_over_rows(product_squares_, squares_, weight_ * values.square());
    sum_over_rows(product_covariances_, values_, weighted_target_ * values);
    const auto variances =
        (product_squares_ - product_means_.square()).max(kLeastVariance * product_squares_ + kTiny);
    consider(1.0 - product_covariances_.square() / variances, true);
    return best;
}

Expression TermLibrary::joined(const Expression& term, const Match& match) const {
    if (match.partner < 0) {
        return 1.0 * term;
    }
    const Expression& partner = terms_[match.partner];
    return match.multiplies ? 1.0 * (term * partner) : 1.0 * term + 1.0 * partner;
}

}  // namespace cfr::mcts
