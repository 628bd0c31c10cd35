#pragma once

#include <algorithm>

#include "core/data.hpp"
#include "fit/objectives.hpp"

namespace cfr {

/// An objective on some rows. Predictions are in the search's units and may be padded; the results
/// are in raw units.
class Objective {
public:
    Objective(const ObjectiveKind& kind, const Observations& observed, const RowList& rows,
              double target_centre = 0.0, double target_scale = 1.0)
        : Objective(kind, observed, rows, target_centre, target_scale, true) {}

    /// `value`, without the several passes that a search's floors and baselines take.
    static double value_on_all_rows(const ObjectiveKind& kind, const Observations& observed,
                                    const Array& prediction, double parameters);

    [[nodiscard]] const ObjectiveKind& kind() const { return *kind_; }
    [[nodiscard]] Index rows() const { return rows_; }

    /// In the search's units, padded.
    [[nodiscard]] const Array& target() const { return target_; }

    /// The constant with the least weighted squared error, in the search's units.
    [[nodiscard]] double mean_target() const;

    /// The objective as it is defined. Only `aic` looks at the number of parameters.
    [[nodiscard]] double value(const Array& prediction, double parameters = 0.0) const;

    /// What a search minimises. It is the value, unless that aims at a number which many bad models
    /// reach: then it is the distance from that number plus the normalised squared error.
    /// `med.ae` gets a tenth of the mean absolute error, lest half of the rows count for nothing.
    /// For `aic` it is the mean squared error. Infinite if a prediction is not finite.
    [[nodiscard]] double loss(const Array& prediction) const;

    /// The errors as a variance relative to that of predicting the mean, so that rows × its
    /// logarithm compares models as a likelihood would. It is multiplied by `growth`, and all fits
    /// that are exact but for rounding get the same.
    [[nodiscard]] double spread(const Array& prediction, double growth = 1.0) const;

    [[nodiscard]] bool is_exact(double spread) const { return spread <= floor_; }

    /// How far a loss is above the least possible. Always positive, and the same for all exact
    /// fits.
    [[nodiscard]] double excess(double loss) const {
        return std::max(loss - offset_, exact_excess_);
    }
    [[nodiscard]] bool is_exact_loss(double loss) const { return loss - offset_ <= exact_excess_; }

    /// Under a user's loss: how far each row's is above its least.
    [[nodiscard]] Array row_excess(const Array& prediction) const;

    /// The variance of a fit that is exact but for rounding, in the search's units.
    [[nodiscard]] double rounding_variance() const { return rounding_variance_; }

    [[nodiscard]] bool is_sum_of_squares() const;

    /// Whether it sets its own price on parameters, in place of a search's.
    [[nodiscard]] bool is_akaike() const { return kind_->family == Family::Akaike; }

    /// What one row adds to the cost of `loss`, in units of work.
    [[nodiscard]] double row_work() const;

    /// Each row's weight and factor together, as a multiplier of its error. Padded with zeros.
    [[nodiscard]] const Array& root_weight() const { return root_weight_; }

    /// For a sum of squares: its value when the mean squared residual is 1.
    [[nodiscard]] double unit() const { return unit_; }

    /// The raw size of one unit of the search's target.
    [[nodiscard]] double target_scale() const { return scale_; }

private:
    Objective(const ObjectiveKind& kind, const Observations& observed, const RowList& rows,
              double target_centre, double target_scale, bool for_search);

    [[nodiscard]] Array errors(const Array& prediction) const;
    [[nodiscard]] double sum_of_squares(const Array& prediction) const;
    [[nodiscard]] double statistic(const Array& prediction, Index most_pairs) const;
    [[nodiscard]] double raw_spread(const Array& prediction) const;
    [[nodiscard]] double divisor(const Array& raw_target, double weight_sum) const;

    const ObjectiveKind* kind_;
    Index rows_;
    double centre_;
    double scale_;
    Array target_;
    Array weight_;  ///< Averages 1
    Array
        root_weight_;  ///< With the factors; its square, or itself for absolute errors, averages 1
    double unit_ = 1.0;  ///< From the mean over rows in the search's units to the value
    double rounding_variance_ = 0.0;
    double baseline_ = 1.0;
    double floor_ = 0.0;
    double exact_excess_ = 0.0;
    const RowLoss* custom_ = nullptr;
    Array least_;
    double offset_ = 0.0;
};

/// The price of `parameters` in Akaike's criterion, with the correction for small samples.
double akaike_penalty(double parameters, double rows);

/// For a search, to which too many parameters for the correction are bad, but better than no model.
inline double capped_akaike_penalty(double parameters, double rows) {
    return std::min(akaike_penalty(parameters, rows), 1e6 * parameters);
}

}  // namespace cfr
