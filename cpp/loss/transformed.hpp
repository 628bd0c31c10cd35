#pragma once

// This is least squares on the scale on which the noise is the same everywhere. Small values must
// keep their digits, so the search's target is only scaled, and not shifted.

#include "loss/loss.hpp"

namespace cfr {

class TransformedLoss : public Loss {
public:
    static constexpr LossTraits kTraits{true, true, true, false};
    explicit TransformedLoss(const LossSetting& setting);

    [[nodiscard]] double row_work() const override {
        return noise_.family == NoiseFamily::Root ? 1.2 : 2.5;
    }
    [[nodiscard]] double best_constant() const override {
        return noise_.restored(Array::Constant(1, mean_))[0];
    }
    void residuals(const Array& prediction, const Smoothing& smoothing, Array& residuals,
                   Array* slopes) const override;

private:
    [[nodiscard]] double minimised(const Array& prediction, double squares) const override {
        return unit_ * variance(prediction, squares);
    }
    [[nodiscard]] double variance(const Array& prediction, double squares) const override;
    void calibrate(const Observations& observed) override;

    Noise noise_;          ///< In the search's units
    Array transformed_;    ///< Of the target
    Array scaled_weight_;  ///< It gives the best constant a mean squared residual of 1.
    double mean_;
};

}  // namespace cfr
