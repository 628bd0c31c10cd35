#pragma once

// A user's function is a loss too. It may be negative, or least elsewhere than at the target. So
// each row's minimiser takes the place of its target, and its loss is counted from there.

#include "loss/loss.hpp"
#include "loss/row_minima.hpp"

namespace cfr {

class CustomLoss : public Loss {
public:
    static constexpr LossTraits kTraits{false, true, true, false};
    explicit CustomLoss(const LossSetting& setting)
        : CustomLoss(setting, minima_near(setting.observed)) {}

    [[nodiscard]] double row_work() const override { return 3.0 + 4'000.0 / real(rows()); }

    void residuals(const Array& prediction, const Smoothing& smoothing, Array& residuals,
                   Array* slopes) const override {
        residuals = signed_roots(prediction);
        if (const double step = smoothing.width(); slopes != nullptr) {
            *slopes =
                (signed_roots(prediction - step) - signed_roots(prediction + step)) / (2.0 * step);
            *slopes = slopes->isFinite().select(*slopes, 0.0);
        }
    }

private:
    CustomLoss(const LossSetting& setting, RowMinima minima)
        : Loss(setting, Weighting::Squares, minima.place),
          function_(setting.observed.loss),
          minima_(std::move(minima.value)) {
        CFR_CHECK(length(setting.rows) == rows());
        least_ = (weight_ * minima_).mean();
    }

    static RowMinima minima_near(const Observations& observed) {
        const double range = observed.target.maxCoeff() - observed.target.minCoeff();
        return row_minima(observed.loss, observed.target, 8.0 * positive_or_one(range));
    }

    [[nodiscard]] double minimised(const Array& prediction, double squares) const override {
        return least_ + variance(prediction, squares);
    }
    [[nodiscard]] double variance(const Array& prediction, double /*squares*/) const override {
        return (weight_ * row_excess(prediction)).mean();
    }
    [[nodiscard]] double rounding_excess(const Array& nearly) const override {
        return std::max({variance(nearly, 0.0), 1e-14 * std::abs(least_), kTiny});
    }

    [[nodiscard]] Array row_excess(const Array& prediction) const {
        const Array excess = function_(centre_ + scale_ * prediction.head(rows())) - minima_;
        return excess.isNaN().select(kInfinity, excess.max(0.0));
    }
    [[nodiscard]] Array signed_roots(const Array& prediction) const {
        Array roots = 0.0 * prediction;  // This is NaN wherever a prediction isn't finite.
        if (prediction.allFinite()) {
            roots.head(rows()) = row_excess(prediction).sqrt();
        }
        return (response_.target - prediction).sign() * roots * response_.root_weight;
    }

    const RowLoss& function_;
    Array minima_;
};

}  // namespace cfr
