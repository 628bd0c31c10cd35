#pragma once

// These losses are fitted by plain least squares.

#include "loss/loss.hpp"
#include "loss/statistics.hpp"

namespace cfr {

struct SquaredLoss : Loss {
    static constexpr LossTraits kTraits{true, false, true, false};
    explicit SquaredLoss(const LossSetting& setting) : Loss(setting) {}

    [[nodiscard]] double row_work() const override { return 0.2; }
    [[nodiscard]] double minimised(const Array& /*prediction*/, double squares) const override {
        return mean_square(squares);
    }
};

/// A search minimises the mean square, and its score adds the price of the parameters.
struct AkaikeLoss : SquaredLoss {
    static constexpr LossTraits kTraits{true, false, false, true};
    using SquaredLoss::SquaredLoss;

    [[nodiscard]] double defined(const Array& prediction, double parameters) const override {
        return real(rows()) * std::log(mean_square(sum_of_squares(prediction))) +
               akaike_penalty(parameters, real(rows()));
    }
};

/// A statistic whose ideal value many bad models reach. So a search minimises the distance from
/// that value plus the normalised squared error.
struct StatisticLoss : Loss {
    static constexpr LossTraits kTraits{false, false, false, false};
    explicit StatisticLoss(const LossSetting& setting) : Loss(setting) {}

    [[nodiscard]] double defined(const Array& prediction, double parameters) const override = 0;
    [[nodiscard]] virtual double distance(const Array& prediction) const = 0;
    [[nodiscard]] double minimised(const Array& prediction, double squares) const override {
        return mean_square(squares) + std::abs(distance(prediction));
    }
};

struct MedianErrorLoss : StatisticLoss {
    using StatisticLoss::StatisticLoss;

    [[nodiscard]] double row_work() const override { return kMedianRowWork; }
    [[nodiscard]] double defined(const Array& prediction, double /*parameters*/) const override {
        return scale_ * weighted_median(errors(prediction), weight_);
    }
    [[nodiscard]] double distance(const Array& prediction) const override {
        return defined(prediction, 0.0) / scale_ * std::sqrt(unit_);
    }
};

struct PearsonLoss : StatisticLoss {
    using StatisticLoss::StatisticLoss;

    [[nodiscard]] double defined(const Array& prediction, double /*parameters*/) const override {
        return distance(prediction);
    }
    [[nodiscard]] double distance(const Array& prediction) const override {
        return 1.0 - correlation(prediction.head(rows()), target(), weight_);
    }
};

struct TheilLoss : StatisticLoss {
    static constexpr Index kReportedPairs = 2'097'152;  // These are all pairs of 2,048 rows.
    static constexpr Index kPairsPerRow = 8;
    using StatisticLoss::StatisticLoss;

    [[nodiscard]] double row_work() const override { return 12.0 * kPairsPerRow; }
    [[nodiscard]] double defined(const Array& prediction, double /*parameters*/) const override {
        return median_slope(target(), prediction.head(rows()), kReportedPairs);
    }
    [[nodiscard]] double distance(const Array& prediction) const override {
        return median_slope(target(), prediction.head(rows()), kPairsPerRow * rows()) - 1.0;
    }
};

/// How far the predictions agree in sign with the target, from -1 to 1.
struct AgreementLoss : StatisticLoss {
    using StatisticLoss::StatisticLoss;

    [[nodiscard]] double defined(const Array& prediction, double /*parameters*/) const override {
        const Array products =
            weight_ * (centre_ + scale_ * prediction.head(rows())) * (centre_ + scale_ * target());
        return products.sum() / positive_or_one(products.abs().sum());
    }
    [[nodiscard]] double distance(const Array& prediction) const override {
        return defined(prediction, 0.0) - 1.0;
    }
};

}  // namespace cfr
