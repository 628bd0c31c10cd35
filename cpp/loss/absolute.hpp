#pragma once

// These losses have a kink at an error of 0. In their surrogates a row costs error² × curvature,
// whose derivative is 2 × error × influence.

#include "loss/loss.hpp"
#include "loss/statistics.hpp"

namespace cfr {

struct KinkedLoss : Loss {
    static constexpr LossTraits kTraits{false, true, true, false};
    explicit KinkedLoss(const LossSetting& setting, Weighting weighting = Weighting::Squares)
        : Loss(setting, weighting) {}

    [[nodiscard]] Array padded_errors(const Array& prediction) const {
        return (response_.root_weight > 0.0).select(response_.target - prediction, 0.0);
    }

    void reweight(const Array& weighted_errors, const Array& curvature, const Array& influence,
                  Array& residuals, Array* slopes) const {
        const Array root = curvature.sqrt();
        residuals = weighted_errors * root;
        if (slopes != nullptr) {
            *slopes = response_.root_weight * influence / root;
        }
    }
};

struct AbsoluteLoss : KinkedLoss {
    explicit AbsoluteLoss(const LossSetting& setting) : KinkedLoss(setting, Weighting::Sizes) {}

    [[nodiscard]] double minimised(const Array& prediction, double /*squares*/) const override {
        return unit_ * (errors(prediction).abs() * response_.root_weight.head(rows())).mean();
    }
    [[nodiscard]] double variance(const Array& prediction, double squares) const override {
        return square(minimised(prediction, squares));
    }
    void residuals(const Array& prediction, const Smoothing& smoothing, Array& residuals,
                   Array* slopes) const override {
        // The weight goes inside, so that all rows are rounded off on one scale.
        const Array weighted = (response_.target - prediction) * response_.root_weight;
        const Array size = (weighted.square() + square(smoothing.width())).sqrt();
        reweight(weighted, (size + smoothing.width()).inverse(), 0.5 * size.inverse(), residuals,
                 slopes);
    }
};

/// Half of the rows could be fitted at the expense of the rest, so a search also minds the mean.
struct MedianAbsoluteLoss : KinkedLoss {
    using KinkedLoss::KinkedLoss;

    [[nodiscard]] double row_work() const override { return kMedianRowWork; }
    [[nodiscard]] double defined(const Array& prediction, double /*parameters*/) const override {
        return scale_ * weighted_median(errors(prediction).abs(), weight_);
    }
    [[nodiscard]] double minimised(const Array& prediction, double /*squares*/) const override {
        return defined(prediction, 0.0) +
               0.1 * scale_ * (weight_ * errors(prediction).abs()).mean();
    }
    [[nodiscard]] double variance(const Array& prediction, double /*squares*/) const override {
        return defined(prediction, 0.0) * (weight_ * errors(prediction).abs()).mean();
    }
    /// The surrogate is Cauchy's loss.
    void residuals(const Array& prediction, const Smoothing& smoothing, Array& residuals,
                   Array* slopes) const override {
        const Array misses = padded_errors(prediction);
        const Array ratio = (misses / (0.7 * smoothing.typical_error)).square() + 1e-8;
        reweight(misses * response_.root_weight, (1.0 + ratio).log() / ratio,
                 (1.0 + ratio).inverse(), residuals, slopes);
    }
};

/// An upper bound on the data for the side 1, and a lower one for -1. A raw miss m on the wrong
/// side costs (1 + m)^8, and on the other side 1 + m.
template <int kSide>
struct BoundLoss : KinkedLoss {
    using KinkedLoss::KinkedLoss;

    /// ((1 + m)^8 - 1)/m, factored so that it keeps its digits for small m.
    static Array steepness(const Array& up) {
        return (up + 1.0) * (up.square() + 1.0) * (up.square().square() + 1.0);
    }
    [[nodiscard]] double mean_cost(const Array& prediction) const {
        const Array miss = kSide * scale_ * errors(prediction);
        return (weight_ * (miss > 0.0).select(miss * steepness(1.0 + miss), -miss)).mean();
    }
    [[nodiscard]] double minimised(const Array& prediction, double /*squares*/) const override {
        return 1.0 + mean_cost(prediction);
    }
    [[nodiscard]] double variance(const Array& prediction, double /*squares*/) const override {
        return square(mean_cost(prediction));
    }
    void residuals(const Array& prediction, const Smoothing& smoothing, Array& residuals,
                   Array* slopes) const override {
        const Array misses = padded_errors(prediction);
        const Array size = (misses.square() + square(smoothing.width())).sqrt();
        const Array up = 1.0 + scale_ * (size - smoothing.width());
        const auto is_wrong = kSide * misses > 0.0;
        reweight(misses * response_.root_weight,
                 is_wrong.select(steepness(up), 1.0) * (size + smoothing.width()).inverse(),
                 is_wrong.select(8.0 * up.square().square() * up.cube(), 1.0) * 0.5 / size,
                 residuals, slopes);
    }
};

}  // namespace cfr
