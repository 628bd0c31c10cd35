#include "search/mixture.hpp"

#include "eval/interpreter.hpp"
#include "search/tuning.hpp"

namespace cfr {
namespace {

constexpr double kLogTwoPiE = 2.837877066409345;

double price_of(const Noise& noise) {
    if (noise.family == NoiseFamily::Constant) {
        return 0.0;
    }
    return noise.family == NoiseFamily::Root ? kRootPrice
           : noise.is_pure                   ? kRelativePrice
                                             : kFloorPrice;
}

}  // namespace

double quantile(Array values, double share) {
    const auto place = values.begin() + std::lround(share * real(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

Mixture::Mixture(const Problem& open, const Noise& noise, RowList some)
    : rows(std::move(some)),
      data_(open.data()),
      open_(open.objective.open),
      noise_(noise),
      root_weight_(Array::Ones(length(rows))) {
    const Observations& observed = data_.observed;
    const Array target = observed.target(rows);
    transformed_ = noise.transformed(target);
    if (observed.weights.size() > 0) {
        root_weight_ = observed.weights(rows).sqrt();
    }
    if (observed.dy.size() > 0) {
        root_weight_ /= observed.dy(rows);
    }
    log_size_ = noise.size_at(target).log().sum();
    range_ = kOutlierReach * (transformed_.maxCoeff() - transformed_.minCoeff()) + kTiny;
}

Array Mixture::residuals(const Expression& formula) const {
    const Array values = length(rows) == data_.rows()
                             ? evaluate(formula, data_.inputs)
                             : evaluate(formula, view_of(inputs_.get([&]() -> Matrix {
                                            return data_.inputs(rows, Eigen::indexing::all);
                                        })));
    const Array errors = (transformed_ - noise_.transformed(values)) * root_weight_;
    return errors.isFinite().select(errors, 1.0 / std::sqrt(kTiny));
}

RowList Mixture::outliers(const Array& residuals, Index parameters) const {
    const Index count = residuals.size();
    const Array squares = residuals.square();
    const double bar = quantile(squares, 1.0 - kMostOutlierShare);
    RowList far;
    double rest = 0.0;
    for (Index i = 0; i < count; ++i) {
        squares[i] > bar ? far.push_back(i) : void(rest += squares[i]);
    }
    std::sort(far.begin(), far.end(), [&](Index a, Index b) { return squares[a] > squares[b]; });
    // From the most outliers to none, so that no huge square is ever subtracted.
    double price = 0.0;
    for (const Index i : far) {
        price += outlier_price(i);
    }
    const double rounding =
        kOutlierRounding * (transformed_ * root_weight_).square().mean() + kTiny;
    Index best = 0;
    double lowest = kInfinity;
    for (Index taken = length(far); taken >= 0; --taken) {
        const double free = real(count - taken - parameters);
        const double total = real(count - taken) * (kLogTwoPiE + std::log(rest / free + rounding)) +
                             price + choice_price(taken);
        if ((free >= kLeastFreeRows || taken == 0) && !(total > lowest)) {
            lowest = total;
            best = taken;
        }
        rest += taken > 0 ? squares[far[taken - 1]] : 0.0;
        price -= taken > 0 ? outlier_price(far[taken - 1]) : 0.0;
    }
    far.resize(best);
    if (best > 0 && open_ != OpenNoise::Outliers && is_long_tail(squares, far)) {
        return {};
    }
    std::sort(far.begin(), far.end());
    return far;
}

double Mixture::deviance(const RowList& outliers) const {
    Array weight = root_weight_.square();
    weight(outliers).setZero();
    const double inliers = real(length(rows) - length(outliers));
    const double mean = (weight * transformed_).sum() / weight.sum();
    const double deviation =
        (weight.sqrt() * (transformed_ - mean)).matrix().stableNorm() / std::sqrt(inliers);
    double total = inliers * (kLogTwoPiE + 2.0 * std::log(deviation + kTiny)) + 2.0 * log_size_ +
                   choice_price(length(outliers));
    for (const Index i : outliers) {
        total += outlier_price(i);
    }
    return total + price_of(noise_);
}

RowList Mixture::without(const RowList& positions) const {
    RowList kept;
    for (Index i = 0; i < length(rows); ++i) {
        if (!std::binary_search(positions.begin(), positions.end(), i)) {
            kept.push_back(rows[i]);
        }
    }
    return kept;
}

/// In a rough fit, far rows that are only the end of a long tail belong to the data, and
/// leaving them out would bias the mean. The other rows then have a heavy tail too.
bool Mixture::is_long_tail(Array squares, const RowList& far) const {
    squares(far).setZero();
    const double count = real(squares.size() - length(far));
    const double variance = squares.sum() / count;
    const double whole =
        (transformed_ - transformed_.mean()).square().mean() * root_weight_.square().mean();
    const double excess_kurtosis = (squares / (variance + kTiny)).square().sum() / count - 3.0;
    return count > real(kFewRows) && variance > kRoughVariance * whole &&
           excess_kurtosis > kLongTailErrors * std::sqrt(24.0 / count);
}

double Mixture::outlier_price(Index i) const {
    return 2.0 * std::log(range_ * root_weight_[i]) + kOutlierPrice;
}

/// This pays for saying which rows they are.
double Mixture::choice_price(Index outliers) const {
    const double share = real(outliers) / real(length(rows));
    return outliers == 0 ? 0.0
                         : kFirstOutlierPrice -
                               2.0 * real(length(rows)) *
                                   (share * std::log(share) + (1.0 - share) * std::log1p(-share));
}

}  // namespace cfr
