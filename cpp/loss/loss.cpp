#include "loss/loss.hpp"

namespace cfr {
namespace {

constexpr double kArithmeticVariance = 1e-26;  // What a few dozen operations leave of an exact fit
constexpr double kStoredPrecision = 2e-16;
constexpr double kExactWithin = 100.0;  // Times the rounding variance

Array gather(const ArrayView& values, const RowList& rows) {
    return values.size() == 0 ? Array::Ones(length(rows)).eval() : values(rows).eval();
}

Array row_factors(Factor factor, const Array& target, const Array& dy) {
    if (factor == Factor::OverY) {
        return (target == 0.0).select(0.0, target.abs().inverse());
    }
    return factor == Factor::OverDy ? dy.inverse().eval() : (target.abs() / dy).eval();
}

/// `weight` averages 1, and `weight_sum` is the sum of the weights as they were given.
double divisor(const Objective& objective, const Array& raw, const Array& weight,
               double weight_sum) {
    // Rows whose target is 0 have no relative error, so they don't count towards its mean.
    const Index rows = raw.size();
    const auto counted =
        (raw != 0.0 || Eigen::ArrayX<bool>::Constant(rows, objective.factor != Factor::OverY))
            .cast<double>();
    switch (objective.divisor) {
        case Divisor::Rows:
            return positive_or_one(counted.sum());
        case Divisor::Weights:
            return positive_or_one(weight_sum * (weight * counted).mean());
        case Divisor::Variance: {
            const double squares = (weight * (raw - (weight * raw).mean()).square()).sum();
            return weight_sum * positive_or_one(squares / real(rows - 1));
        }
        case Divisor::Steps: {
            const double steps = (raw.tail(rows - 1) - raw.head(rows - 1)).abs().sum();
            return weight_sum * positive_or_one(steps / real(rows - 1));
        }
        default:
            return 1.0;
    }
}

template <class Values>
Array padded(const Values& values) {
    Array result(round_up(values.size(), kStripRows));
    result.head(values.size()) = values;
    result.tail(result.size() - values.size()).setZero();
    return result;
}

}  // namespace

Loss::Loss(const LossSetting& setting, Weighting weighting, const Array& raw_target)
    : centre_(setting.centre),
      scale_(setting.scale),
      traits_(setting.objective.traits),
      weighting_(weighting) {
    CFR_CHECK(!setting.rows.empty() && scale_ > 0.0);
    const bool by_size = weighting == Weighting::Sizes;
    Array shares = gather(setting.observed.weights, setting.rows);
    weight_ = shares / shares.mean();
    const double denominator = divisor(setting.objective, raw_target, weight_, shares.sum());

    // This works in place, since on a long table each new array costs more than its arithmetic.
    if (const Factor factor = setting.objective.factor; factor != Factor::One) {
        const Array dy = gather(setting.observed.dy, setting.rows);
        const Array factors = row_factors(factor, raw_target, dy);
        shares *= by_size ? factors : factors.square().eval();
    }
    unit_ = shares.sum() * (by_size ? scale_ : square(scale_)) / denominator;
    shares /= positive_or_one(shares.mean());
    response_ = {padded((raw_target - centre_) / scale_),
                 by_size ? padded(shares) : padded(shares.sqrt())};
}

std::unique_ptr<const Loss> Loss::calibrated(const LossSetting& setting) {
    std::unique_ptr<Loss> loss = setting.objective.make(setting);
    loss->calibrate(setting.observed);
    return loss;
}

void Loss::calibrate(const Observations& observed) {
    const auto root = response_.root_weight.head(rows());
    const Array shares = weighting_ == Weighting::Sizes ? root.eval() : root.square().eval();
    const double mean = (shares * target()).mean();
    const double own_variance = (shares * (target() - mean).square()).mean();
    const double raw_square = (shares * (target() + centre_ / scale_).square()).mean();
    rounding_variance_ =
        std::max(kArithmeticVariance, square(observed.input_rounding)) * own_variance +
        square(observed.precision / scale_) + square(kStoredPrecision) * raw_square;
    if (!(rounding_variance_ > 0.0)) {  // The target is 0 throughout.
        rounding_variance_ = kArithmeticVariance;
    }
    const Array nearly = response_.target + std::sqrt(kExactWithin * rounding_variance_);
    exact_excess_ = rounding_excess(nearly);

    // While the baseline is 1 and the floor 0, a relative variance is the plain one.
    const double rounding = std::max(relative_variance(nearly), 1e-14 * std::abs(least_));
    baseline_ = positive_or_one(
        std::max(relative_variance(Array::Constant(nearly.size(), mean)), rounding));
    floor_ = std::max(rounding / baseline_, 1e-32);
}

double Loss::rounding_excess(const Array& nearly) const {
    const double squared = unit_ * kExactWithin * rounding_variance_;
    return traits_.is_sum_of_squares
               ? squared
               : std::max(squared, std::min((*this)(nearly), 1e-12 * (*this)(target() + 1.0)));
}

double Loss::best_constant() const {
    const Array weights = response_.root_weight.square();
    return (weights * response_.target).sum() / positive_or_one(weights.sum());
}

double Loss::sum_of_squares(const Array& prediction) const {
    CFR_DCHECK(prediction.size() >= rows());
    const auto misses = target() - prediction.head(rows());
    return (misses * response_.root_weight.head(rows())).square().sum();
}

double Loss::value(const Array& prediction, double parameters) const {
    CFR_CHECK(prediction.size() >= rows());
    return prediction.head(rows()).allFinite() ? defined(prediction, parameters) : kNaN;
}

double Loss::operator()(const Array& prediction) const {
    const double squares = sum_of_squares(prediction);
    return std::isfinite(mean_square(squares)) ? finite_or_infinite(minimised(prediction, squares))
                                               : kInfinity;
}

double Loss::relative_variance(const Array& prediction, double growth) const {
    const double squares = sum_of_squares(prediction);
    return std::isfinite(squares)
               ? std::max(growth * variance(prediction, squares) / baseline_, floor_)
               : kInfinity;
}

void Loss::residuals(const Array& prediction, const Smoothing& /*smoothing*/, Array& residuals,
                     Array* /*slopes*/) const {
    residuals = (response_.target - prediction) * response_.root_weight;
}

double Loss::typical_error(const Array& prediction) const {
    const Array& weight = response_.root_weight;
    const auto misses = response_.target - prediction;
    const double sum = weighting_ == Weighting::Sizes
                           ? (misses * weight).abs().sum()
                           : (weight > 0.0).select(misses, 0.0).eval().abs().sum();
    return sum / real(rows()) + std::sqrt(rounding_variance_);
}

}  // namespace cfr
