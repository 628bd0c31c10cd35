#pragma once

// The library holds short terms on a few rows, among which a new term finds the one that best
// completes it. Every fit is a correlation, so trying them all takes three products of a matrix and
// a vector.

#include "methods/mcts/tuning.hpp"

namespace cfr::mcts {

class TermLibrary {
public:
    /// A term stands alone, plus a partner or times one, with the best coefficients and intercept.
    struct Match {
        double misfit = 1.0;  ///< The share of the target's variance that is left, times a price
        Index partner = -1;
        bool multiplies = false;
    };

    TermLibrary(const Array& target, const Array& weight);

    [[nodiscard]] Index count() const { return length(terms_); }

    /// Keeps the term, unless there is no room, or it is constant or a multiple of one that is
    /// there.
    void keep(const Expression& term, const Array& values);

    [[nodiscard]] Match best_match(const Array& values);

    /// Writes the match as a formula, with 1 for each coefficient.
    [[nodiscard]] Expression joined(const Expression& term, const Match& match) const;

    /// The misfit is multiplied by this for so many nodes.
    static double price(Index nodes);

private:
    struct Moments {
        double mean;
        double deviation;
        double correlation;  ///< With the target
        bool varies;
    };

    [[nodiscard]] Moments moments_of(const Array& values) const;

    Array weight_;           ///< Sums to 1
    Array weighted_target_;  ///< Of the standardised target
    std::vector<Expression> terms_;
    Matrix values_;  ///< A row for each term
    Matrix squares_;
    Array means_;
    Array inverse_deviations_;
    Array correlations_;
    Array prices_;
    Array product_means_;  ///< This and the rest are only kept to save allocations.
    Array product_squares_;
    Array product_covariances_;
    Array misfits_;
    Vector row_factors_;
};

}  // namespace cfr::mcts
