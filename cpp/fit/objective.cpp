#include "fit/objective.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "fit/row_minima.hpp"
#include "fit/statistics.hpp"

namespace cfr {
namespace {

constexpr Index kReportedPairs = 2'097'152;  // Every pair of 2,048 rows
constexpr Index kPairsPerRow = 8;
constexpr double kArithmeticVariance = 1e-26;  // What a few dozen operations leave of an exact fit
constexpr double kStoredPrecision = 2e-16;
constexpr double kExactWithin = 100.0;  // Times the rounding variance

Array gather(const ArrayView& values, const RowList& rows) {
    return values.size() == 0 ? Array::Ones(length(rows)).eval() : values(rows).eval();
}

Array row_factors(Factor factor, const Array& target, const Array& dy) {
    switch (factor) {
        case Factor::OverY:
            return (target == 0.0).select(0.0, target.abs().inverse());
        case Factor::OverDy:
            return dy.inverse();
        case Factor::YOverDy:
            return target.abs() / dy;
        case Factor::One:
            break;
    }
    return Array::Ones(target.size());
}

template <class Values>
Array padded(const Values& values) {
    Array result(round_up(values.size(), kStripRows));
    result.head(values.size()) = values;
    result.tail(result.size() - values.size()).setZero();
    return result;
}

double positive_or_one(double value) { return value > 0.0 ? value : 1.0; }

}  // namespace

const ObjectiveKind& find_objective(std::string_view name) {
    for (const ObjectiveKind& kind : kObjectives) {
        if (kind.name == name) {
            return kind;
        }
    }
    if (name == kCustomObjective.name) {
        return kCustomObjective;
    }
    throw std::invalid_argument("unknown objective '" + std::string(name) + "'");
}

double akaike_penalty(double parameters, double rows) {
    if (rows >= 40.0 * parameters) {
        return 2.0 * parameters;
    }
    const double spare = rows - parameters - 1.0;
    return spare > 0.0 ? 2.0 * parameters + 2.0 * parameters * (parameters + 1.0) / spare
                       : kInfinity;
}

double Objective::value_on_all_rows(const ObjectiveKind& kind, const Observations& observed,
                                    const Array& prediction, double parameters) {
    return Objective(kind, observed, row_range(0, observed.target.size()), 0.0, 1.0, false)
        .value(prediction, parameters);
}

Objective::Objective(const ObjectiveKind& kind, const Observations& observed, const RowList& rows,
                     double target_centre, double target_scale, bool for_search)
    : kind_(&kind), rows_(length(rows)), centre_(target_centre), scale_(target_scale) {
    Array raw = gather(observed.target, rows);
    Array weights = gather(observed.weights, rows);
    if (kind.family == Family::Custom) {
        // What each row would like best takes the place of its target, and its loss is counted from
        // there. So the loss may be negative, or least somewhere else than at the target.
        custom_ = &observed.loss;
        RowMinima best =
            row_minima(*custom_, raw, 8.0 * positive_or_one(raw.maxCoeff() - raw.minCoeff()));
        raw = std::move(best.place);
        least_ = std::move(best.value);
        offset_ = (weights * least_).sum() / weights.sum();
    }
    target_ = padded((raw - centre_) / scale_);
    weight_ = weights / weights.mean();

    const bool absolute = kind.family == Family::Absolute;
    const double denominator = divisor(raw, weights.sum());
    // In place, since on a long table each new array costs more than its arithmetic.
    Array& shares = weights;
    if (kind.factor != Factor::One) {
        const Array factors = row_factors(kind.factor, raw, gather(observed.dy, rows));
        shares *= absolute ? factors : factors.square().eval();
    }
    unit_ = shares.sum() * (absolute ? scale_ : square(scale_)) / denominator;
    const Array& relative = shares /= positive_or_one(shares.mean());
    root_weight_ = absolute ? padded(relative) : padded(relative.sqrt());
    if (!for_search) {
        return;
    }

    const Array own = target_.head(rows_);
    const double mean = (relative * own).mean();
    const double variance = (relative * (own - mean).square()).mean();
    rounding_variance_ = std::max(kArithmeticVariance, square(observed.input_rounding)) * variance +
                         square(observed.precision / scale_) +
                         square(kStoredPrecision) * (relative * (raw / scale_).square()).mean();
    if (!(rounding_variance_ > 0.0)) {  // The target is 0 throughout.
        rounding_variance_ = kArithmeticVariance;
    }
    const Array nearly = target_ + std::sqrt(kExactWithin * rounding_variance_);
    const double rounding = std::max(raw_spread(nearly), 1e-14 * std::abs(offset_));
    exact_excess_ =
        custom_ != nullptr ? std::max(rounding, 1e-300) : unit_ * kExactWithin * rounding_variance_;
    if (custom_ == nullptr && !is_sum_of_squares()) {
        exact_excess_ =
            std::max(exact_excess_, std::min(loss(nearly), 1e-12 * loss(target_ + 1.0)));
    }
    baseline_ =
        positive_or_one(std::max(raw_spread(Array::Constant(target_.size(), mean)), rounding));
    floor_ = std::max(rounding / baseline_, 1e-32);
}

double Objective::divisor(const Array& raw, double weight_sum) const {
    // Rows whose target is 0 have no relative error, so they don't count towards its mean.
    const auto counted =
        (raw != 0.0 || Eigen::ArrayX<bool>::Constant(rows_, kind_->factor != Factor::OverY))
            .cast<double>();
    switch (kind_->divisor) {
        case Divisor::Rows:
            return positive_or_one(counted.sum());
        case Divisor::Weights:
            return positive_or_one(weight_sum * (weight_ * counted).mean());
        case Divisor::Variance: {
            const auto deviations = raw - (weight_ * raw).mean();
            return weight_sum *
                   positive_or_one((weight_ * deviations.square()).sum() / real(rows_ - 1));
        }
        case Divisor::Steps:
            return weight_sum *
                   positive_or_one((raw.tail(rows_ - 1) - raw.head(rows_ - 1)).abs().sum() /
                                   real(rows_ - 1));
        case Divisor::One:
            break;
    }
    return 1.0;
}

double Objective::mean_target() const {
    const Array weights = root_weight_.square();
    return (weights * target_).sum() / positive_or_one(weights.sum());
}

bool Objective::is_sum_of_squares() const {
    return kind_->family == Family::Squares || kind_->family == Family::Akaike;
}

double Objective::row_work() const {
    switch (kind_->family) {
        case Family::Custom:
            return 3.0 + 4'000.0 / real(rows_);
        case Family::Theil:
            return 12.0 * kPairsPerRow;
        case Family::MedianAbsolute:
        case Family::MedianError:
            return 8.0;
        default:
            return is_sum_of_squares() ? 0.2 : 1.0;
    }
}

Array Objective::errors(const Array& prediction) const {
    return target_.head(rows_) - prediction.head(rows_);
}

Array Objective::row_excess(const Array& prediction) const {
    const Array excess = (*custom_)(centre_ + scale_ * prediction.head(rows_)) - least_;
    return excess.isNaN().select(kInfinity, excess.max(0.0));
}

double Objective::sum_of_squares(const Array& prediction) const {
    return ((target_.head(rows_) - prediction.head(rows_)) * root_weight_.head(rows_))
        .square()
        .sum();
}

double Objective::statistic(const Array& prediction, Index most_pairs) const {
    switch (kind_->family) {
        case Family::Absolute:
            return unit_ * (errors(prediction).abs() * root_weight_.head(rows_)).mean();
        case Family::Custom:
            return (weight_ * row_excess(prediction)).mean();
        case Family::MedianAbsolute:
            return scale_ * weighted_median(errors(prediction).abs(), weight_);
        case Family::Above:
        case Family::Below: {
            const Array miss =
                (kind_->family == Family::Above ? scale_ : -scale_) * errors(prediction);
            // (1 + m)^8 - 1, factored so that it keeps its digits for small m
            const Array up = 1.0 + miss;
            const Array steep =
                miss * (up + 1.0) * (up.square() + 1.0) * (up.square().square() + 1.0);
            return (weight_ * (miss > 0.0).select(steep, -miss)).mean();
        }
        case Family::MedianError:
            return scale_ * weighted_median(errors(prediction), weight_);
        case Family::Pearson:
            return 1.0 - correlation(prediction.head(rows_), target_.head(rows_), weight_);
        case Family::Theil:
            return median_slope(target_.head(rows_), prediction.head(rows_), most_pairs);
        case Family::Agreement: {
            const Array products = weight_ * (centre_ + scale_ * prediction.head(rows_)) *
                                   (centre_ + scale_ * target_.head(rows_));
            return products.sum() / positive_or_one(products.abs().sum());
        }
        case Family::Squares:
        case Family::Akaike:
            break;
    }
    return unit_ * sum_of_squares(prediction) / real(rows_);
}

double Objective::value(const Array& prediction, double parameters) const {
    if (!prediction.head(rows_).allFinite()) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const double plain = statistic(prediction, kReportedPairs);
    if (kind_->family == Family::Akaike) {
        return real(rows_) * std::log(plain) + akaike_penalty(parameters, real(rows_));
    }
    return kind_->family == Family::Above || kind_->family == Family::Below ? 1.0 + plain : plain;
}

double Objective::loss(const Array& prediction) const {
    const double squares = unit_ * sum_of_squares(prediction) / real(rows_);
    if (!std::isfinite(squares)) {
        return kInfinity;
    }
    if (is_sum_of_squares()) {
        return squares;
    }
    const double plain = statistic(prediction, kPairsPerRow * rows_);
    switch (kind_->family) {
        case Family::MedianError:
            return squares + std::abs(plain) / scale_ * std::sqrt(unit_);
        case Family::MedianAbsolute:
            return plain + 0.1 * scale_ * (weight_ * errors(prediction).abs()).mean();
        case Family::Pearson:
            return squares + std::abs(plain);
        case Family::Theil:
        case Family::Agreement:
            return squares + std::abs(plain - 1.0);
        case Family::Above:
        case Family::Below:
            return 1.0 + plain;
        default:
            return std::isfinite(plain) ? offset_ + plain : kInfinity;
    }
}

double Objective::raw_spread(const Array& prediction) const {
    const double squares = sum_of_squares(prediction);
    if (!std::isfinite(squares)) {
        return kInfinity;
    }
    switch (kind_->family) {
        case Family::Absolute:
        case Family::Above:
        case Family::Below:
            return square(statistic(prediction, 0));
        case Family::Custom:
            return statistic(prediction, 0);
        case Family::MedianAbsolute:
            // Half of the rows can be fitted at the expense of the rest; the mean holds that back.
            return statistic(prediction, 0) * (weight_ * errors(prediction).abs()).mean();
        default:
            return squares;
    }
}

double Objective::spread(const Array& prediction, double growth) const {
    return std::max(growth * raw_spread(prediction) / baseline_, floor_);
}

}  // namespace cfr
