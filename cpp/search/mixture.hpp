#pragma once

// A mixture is the likelihood of noise that is normal, but for a few rows that may lie anywhere.

#include "search/problem.hpp"

namespace cfr {

/// The value below which that share of them lies.
double quantile(Array values, double share);

/// Some rows under one kind of noise. Outliers are positions among those rows, in order.
class Mixture {
public:
    Mixture(const Problem& open, const Noise& noise, RowList some);

    /// They all have the same variance.
    [[nodiscard]] Array residuals(const Expression& formula) const;

    /// Those whose price is less than what they add to the misfit.
    [[nodiscard]] RowList outliers(const Array& residuals, Index parameters) const;

    /// This is -2 × the log-likelihood of the best constant, with the prices of the noise and the
    /// outliers. A score counts from there.
    [[nodiscard]] double deviance(const RowList& outliers) const;

    /// The rows that aren't at these positions.
    [[nodiscard]] RowList without(const RowList& positions) const;

    const RowList rows;

private:
    [[nodiscard]] bool is_long_tail(Array squares, const RowList& far) const;
    [[nodiscard]] double outlier_price(Index i) const;
    [[nodiscard]] double choice_price(Index outliers) const;

    const Data& data_;
    OpenNoise open_;
    Noise noise_;
    Array transformed_;
    Array root_weight_;
    double log_size_;
    double range_;
    Lazy<Matrix> inputs_;
};

}  // namespace cfr
