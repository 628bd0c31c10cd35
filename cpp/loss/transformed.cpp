#include "loss/transformed.hpp"

#include "eval/row_kernels.hpp"

namespace cfr {
namespace {

// A value near 0 is often a difference, so its relative rounding error is far above the usual one.
constexpr double kRelativeRounding = 1e-21;

}  // namespace

TransformedLoss::TransformedLoss(const LossSetting& setting)
    : Loss(setting), noise_(setting.observed.noise), scaled_weight_(response_.root_weight) {
    CFR_CHECK(centre_ == 0.0 && noise_.family != NoiseFamily::Constant && noise_.floor > 0.0);
    const bool is_root = noise_.family == NoiseFamily::Root;
    noise_.floor = std::max(noise_.floor / scale_, kTiny);
    noise_.skew /= is_root ? scale_ : 1.0;
    response_.target.head(rows()) = noise_.unskewed(target(), std::copysign(1.0, target().sum()));
    transformed_ = noise_.transformed(response_.target);
    mean_ = (weight_ * transformed_.head(rows())).mean();
    const double variance =
        positive_or_one((weight_ * (transformed_.head(rows()) - mean_).square()).mean());
    unit_ = variance * (is_root ? scale_ : 1.0);
    scaled_weight_ /= std::sqrt(variance);
    response_.root_weight = scaled_weight_ / noise_.size_at(response_.target);
}

void TransformedLoss::calibrate(const Observations& observed) {
    const double stored = 1e-15 * (transformed_ * scaled_weight_).abs().maxCoeff();
    rounding_variance_ = kRelativeRounding + square(observed.input_rounding) + square(stored);
    floor_ = 100.0 * rounding_variance_;
    exact_excess_ = floor_ * unit_;
}

void TransformedLoss::residuals(const Array& prediction, const Smoothing& /*smoothing*/,
                                Array& residuals, Array* slopes) const {
    if (slopes != nullptr) {
        *slopes = scaled_weight_ / noise_.size_at(prediction);
        return;
    }
    // This is `Noise::transformed`, with vector instructions and no allocation.
    residuals.resize(prediction.size());
    Eigen::Array<double, Eigen::Dynamic, 1, 0, kMostKernelRows> size;
    for (Index first = 0; first < prediction.size(); first += kMostKernelRows) {
        const Index count = std::min(kMostKernelRows, prediction.size() - first);
        const auto values = prediction.segment(first, count);
        auto out = residuals.segment(first, count);
        if (noise_.family == NoiseFamily::Root) {
            out = 2.0 * ((values.abs() + noise_.floor).sqrt() - std::sqrt(noise_.floor));
        } else {
            size = 1.0 + values.abs() * (1.0 / noise_.floor);
            apply_to_rows(Op::Log, {size.data()}, {}, out.data(), count);
        }
        for (Index i = 0; i < count; ++i) {
            out[i] = (transformed_[first + i] - std::copysign(out[i], values[i])) *
                     scaled_weight_[first + i];
        }
    }
}

double TransformedLoss::variance(const Array& prediction, double /*squares*/) const {
    Array errors;
    residuals(prediction.head(rows()), {}, errors, nullptr);
    return errors.square().mean();
}

}  // namespace cfr
