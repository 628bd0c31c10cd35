#pragma once

// The judge gives a model of any kind its score, and holds it to the constraints. A front takes
// nothing that hasn't been through it.

#include "fit/levenberg_marquardt.hpp"
#include "search/context.hpp"
#include "search/front.hpp"

namespace cfr {

/// A model that may not go onto a front has an infinite score.
struct Judgement : Merit {
    double misfit = 0.0;    ///< The share of the score that comes from the errors on the sample
    bool safe = true;       ///< It has no pole, or the prices don't mind one.
    Array pole = {};        ///< Otherwise this may be a point at or beyond one, in raw units.
    Index fitted_rows = 0;  ///< The rows of its last fit if they were more than the sample, or 0

    void persist(Archive& archive) { archive(size, loss, score, misfit, safe); }
};

/// A tree, a fraction or a given formula, as a function of its parameters on a context's rows.
class Candidate {
public:
    virtual ~Candidate() = default;

    virtual LeastSquares& least_squares() = 0;
    [[nodiscard]] virtual Vector parameters() const = 0;
    virtual void assign(const Vector& parameters) = 0;
    [[nodiscard]] virtual Model printed() const = 0;

    /// Runs the solver that suits this kind of model. `squares` must be built on its own curve.
    virtual Point descend(LeastSquares& squares, Vector start,
                          const Thoroughness& thoroughness) = 0;

    [[nodiscard]] virtual Vector within_bounds(Vector parameters) const { return parameters; }
    [[nodiscard]] virtual Complexity complexity() const { return {}; }

    /// How wildly it behaves just beyond the rows, from 0 up.
    virtual double extrapolation_penalty(Rigour /*rigour*/) { return 0.0; }

    /// Whether a pole only costs it a price. Otherwise a pole makes its score infinite.
    [[nodiscard]] virtual bool may_have_pole() const { return true; }

    /// A model that is printed with rounded constants finds them here, and corrects its judgement.
    virtual void round_constants(Judgement& /*judgement*/) {}
};

/// Only a candidate that may beat the `rival` score is checked against the constraints, so any
/// other is left without a score.
Judgement judge(Candidate& candidate, const Context& context, Rigour rigour = Rigour::Search,
                double rival = kInfinity);

/// A cheap stand-in for the score, which takes all rows to have the same leverage, and doesn't look
/// beyond them.
double estimate(const Array& prediction, const Complexity& complexity, const Context& context);

/// The share of a score that comes from these errors, as if they were on so many rows.
double misfit(const Array& prediction, const Loss& loss, Index rows, const Prices& prices);

/// What a score charges for a pole among the rows. The fit must be overwhelmingly better, even with
/// the uncertainty of each row's prediction from the others. That is small if many rows bear the
/// pole out, and vast if it only serves an outlier.
double price_of_pole(Candidate& candidate);

}  // namespace cfr
