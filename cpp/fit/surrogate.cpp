#include "fit/surrogate.hpp"

#include <cmath>

namespace cfr {

Surrogate::Surrogate(const Objective& objective, double softness)
    : objective_(objective), softness_(softness) {}

bool Surrogate::reshapes() const {
    const Family family = objective_.kind().family;
    return family == Family::Custom || family == Family::Absolute ||
           family == Family::MedianAbsolute || family == Family::Above || family == Family::Below;
}

void Surrogate::residuals(const Array& prediction, Array& residuals) {
    if (reshapes()) {
        reshape(prediction, residuals, nullptr);
    } else {
        residuals = (objective_.target() - prediction) * objective_.root_weight();
    }
}

const Array& Surrogate::slopes(const Array& prediction) {
    if (!reshapes()) {
        return objective_.root_weight();
    }
    Array unused;
    reshape(prediction, unused, &slopes_);
    return slopes_;
}

void Surrogate::reshape(const Array& prediction, Array& residuals, Array* slopes) {
    const Family family = objective_.kind().family;
    const Array& weight = objective_.root_weight();
    // An absolute error can take its weight inside, and is then rounded off on a common scale.
    const bool inside = family == Family::Absolute;
    Array errors = objective_.target() - prediction;
    errors = inside ? (errors * weight).eval() : (weight > 0.0).select(errors, 0.0).eval();
    if (typical_ == 0.0 && errors.allFinite()) {
        typical_ = errors.abs().sum() / real(objective_.rows()) +
                   std::sqrt(objective_.rounding_variance());
    }

    if (family == Family::Custom) {
        residuals = custom_residuals(prediction);
        if (slopes != nullptr) {
            const double step = softness_ * typical_;
            *slopes = (custom_residuals(prediction - step) - custom_residuals(prediction + step)) /
                      (2.0 * step);
            *slopes = slopes->isFinite().select(*slopes, 0.0);
        }
        normalise(residuals, slopes);
        return;
    }

    // Each row costs error² × curvature, whose derivative is 2 × error × pull.
    Array curvature;
    Array pull;
    if (family == Family::MedianAbsolute) {
        const Array ratio = (errors / (0.7 * typical_)).square() + 1e-8;
        curvature = (1.0 + ratio).log() / ratio;
        pull = (1.0 + ratio).inverse();
    } else {
        const double width = softness_ * typical_;
        const Array smooth = (errors.square() + square(width)).sqrt();
        curvature = (smooth + width).inverse();
        pull = 0.5 * smooth.inverse();
        if (!inside) {
            const Array up = 1.0 + objective_.target_scale() * (smooth - width);
            const Array fourth = up.square().square();
            const auto wrong = (family == Family::Above ? 1.0 : -1.0) * errors > 0.0;
            curvature *= wrong.select((up + 1.0) * (up.square() + 1.0) * (fourth + 1.0), 1.0);
            pull *= wrong.select(8.0 * fourth * up.cube(), 1.0);
        }
    }
    const Array root = curvature.sqrt();
    residuals = inside ? (errors * root).eval() : (errors * root * weight).eval();
    if (slopes != nullptr) {
        *slopes = weight * pull / root;
    }
    normalise(residuals, slopes);
}

Array Surrogate::custom_residuals(const Array& prediction) const {
    Array roots = Array::Zero(prediction.size());
    if (prediction.allFinite()) {
        roots.head(objective_.rows()) = objective_.row_excess(prediction).sqrt();
    }
    return (objective_.target() - prediction).sign() * (roots + 0.0 * prediction) *
           objective_.root_weight();
}

void Surrogate::normalise(Array& residuals, Array* slopes) {
    if (normaliser_ == 0.0 && typical_ > 0.0) {
        const double size = std::sqrt(residuals.square().sum() / real(objective_.rows()));
        normaliser_ = size > 0.0 ? typical_ / size : 1.0;
    }
    residuals *= normaliser_;
    if (slopes != nullptr) {
        *slopes *= normaliser_;
    }
}

}  // namespace cfr
