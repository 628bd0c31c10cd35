#pragma once

#include "fit/least_squares.hpp"
#include "methods/fraction/curve.hpp"
#include "methods/fraction/task.hpp"

namespace cfr {

/// The share of damping that is the same for all coefficients, which are in like units.
inline constexpr double kLevelling = 0.3;

/// A solution as a least-squares problem in some of its slots, held back by its barrier and a
/// ridge.
struct Fitting {
    Fitting(Solution& solution, std::vector<Slot> slots, const FractionContext& context,
            double softness = LeastSquares::kSearchSoftness);

    FractionCurve curve;
    LeastSquares problem;
    Vector start;
};

/// By how much χ² must fall for an inactive slot to be worth its place, or an active one to stay.
double slot_price(const Fraction& fraction, const Slot& slot, const FractionContext& context);

/// Sets the solution's variance and estimate from a point of its fit.
void estimate(Solution& solution, Fitting& fitting, const Point& point,
              const FractionContext& context);

/// Sets the solution's loss and score.
void assess(Solution& solution, const FractionContext& context);

/// The score of a fraction that has no free parameters to speak of, but for its prices.
double plain_score(const Fraction& fraction, const FractionContext& context,
                   double* loss = nullptr);

}  // namespace cfr
