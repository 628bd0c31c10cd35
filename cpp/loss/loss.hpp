#pragma once

// A loss says how badly predictions miss some rows. Fitters, scores and searches know an objective
// only through this interface. Predictions are in the search's units and may be padded.

#include <memory>

#include "core/data.hpp"
#include "loss/objectives.hpp"

namespace cfr {

/// The weighted least-squares problem that a linear shortcut solves in place of the loss. It is in
/// the search's units, and padded with zeros.
struct WorkingResponse {
    Array target;
    Array root_weight;
};

/// A surrogate rounds off a loss's kinks over `softness` times the typical error.
struct Smoothing {
    double typical_error = 0.0;
    double softness = 0.0;

    [[nodiscard]] double width() const { return softness * typical_error; }
};

/// What a loss is made of. The search's unit of the target is (raw - centre) / scale.
struct LossSetting {
    const Objective& objective;
    const Observations& observed;
    const RowList& rows;
    double centre = 0.0;
    double scale = 1.0;
};

class Loss {
public:
    virtual ~Loss() = default;

    /// Makes a loss for a search, with the passes over the rows that find what counts as exact.
    /// `Objective::make` skips those, so only `value` works on a loss from there.
    static std::unique_ptr<const Loss> calibrated(const LossSetting& setting);

    /// The objective as it is defined, in raw units, or NaN if a prediction is not finite.
    [[nodiscard]] double value(const Array& prediction, double parameters) const;

    /// What a search minimises, in raw units. It is infinite if a prediction is not finite.
    [[nodiscard]] double operator()(const Array& prediction) const;

    /// The errors as a variance, times `growth`, over that of the best constant. Rows × its
    /// logarithm compares models as a likelihood would. All exact fits get the same.
    [[nodiscard]] double relative_variance(const Array& prediction, double growth = 1.0) const;

    /// How far a loss is above the least possible. It is positive, and the same for all exact fits.
    [[nodiscard]] double excess(double loss) const {
        return std::max(loss - least_, exact_excess_);
    }
    [[nodiscard]] bool is_exact(double loss) const { return loss - least_ <= exact_excess_; }
    [[nodiscard]] bool is_exact_variance(double relative) const { return relative <= floor_; }

    /// Writes residuals whose sum of squares stands in for the loss near a fit, or else
    /// their derivatives by the errors if those are asked for.
    virtual void residuals(const Array& prediction, const Smoothing& smoothing, Array& residuals,
                           Array* slopes) const;

    /// The mean size of the errors whose kinks `residuals` rounds off.
    [[nodiscard]] virtual double typical_error(const Array& prediction) const;

    /// What one row adds to the cost of the loss, in units of work.
    [[nodiscard]] virtual double row_work() const { return 1.0; }

    [[nodiscard]] const WorkingResponse& response() const { return response_; }

    /// The constant that fits the working response best.
    [[nodiscard]] virtual double best_constant() const;

    /// The variance of a fit that is exact but for rounding, in the search's units.
    [[nodiscard]] double rounding_variance() const { return rounding_variance_; }

    [[nodiscard]] const LossTraits& traits() const { return traits_; }
    [[nodiscard]] Index rows() const { return weight_.size(); }

    /// A sum of squares has this value when the mean squared residual is 1.
    [[nodiscard]] double unit() const { return unit_; }

    /// The raw size of one unit of the search's target.
    [[nodiscard]] double target_scale() const { return scale_; }

protected:
    /// Whether the weights multiply the errors' squares or their sizes.
    enum class Weighting : std::uint8_t { Squares, Sizes };

    explicit Loss(const LossSetting& setting, Weighting weighting = Weighting::Squares)
        : Loss(setting, weighting, setting.observed.target(setting.rows)) {}
    Loss(const LossSetting& setting, Weighting weighting, const Array& raw_target);

    /// These three stand behind `value`, the call operator and `relative_variance`, in that order.
    /// The predictions are finite, and `squares` is their `sum_of_squares`.
    [[nodiscard]] virtual double defined(const Array& prediction, double /*parameters*/) const {
        return minimised(prediction, sum_of_squares(prediction));
    }
    [[nodiscard]] virtual double minimised(const Array& prediction, double squares) const = 0;
    [[nodiscard]] virtual double variance(const Array& /*prediction*/, double squares) const {
        return squares;
    }

    /// The excess up to which a fit is exact. The predictions `nearly` miss by rounding alone.
    [[nodiscard]] virtual double rounding_excess(const Array& nearly) const;

    [[nodiscard]] auto target() const { return response_.target.head(rows()); }
    [[nodiscard]] Array errors(const Array& prediction) const {
        return target() - prediction.head(rows());
    }
    [[nodiscard]] double sum_of_squares(const Array& prediction) const;
    [[nodiscard]] double mean_square(double squares) const {
        return unit_ * squares / real(rows());
    }

    double centre_;
    double scale_;
    Array weight_;  ///< The user's weights, scaled to average 1
    WorkingResponse response_;
    double unit_ = 1.0;
    double least_ = 0.0;  ///< The loss of a perfect fit

    /// Sets the four numbers below.
    virtual void calibrate(const Observations& observed);

    double rounding_variance_ = 0.0;
    double baseline_ = 1.0;
    double floor_ = 0.0;
    double exact_excess_ = 0.0;

private:
    LossTraits traits_;
    Weighting weighting_;
};

inline double positive_or_one(double value) { return value > 0.0 ? value : 1.0; }

}  // namespace cfr
