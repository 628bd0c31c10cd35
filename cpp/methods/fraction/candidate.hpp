#pragma once

// These fit and judge the coefficients of a fraction whose structure is given.

#include "methods/fraction/curve.hpp"
#include "methods/fraction/gauge.hpp"

namespace cfr {

/// This is a solution as a least-squares problem in some of its slots. Its barrier and a ridge hold
/// it back.
class FractionCandidate : public Candidate {
public:
    FractionCandidate(Solution& solution, Slots slots, const FractionContext& context);
    FractionCandidate(Solution& solution, const FractionContext& context)
        : FractionCandidate(solution, free_slots(solution.fraction), context) {}

    LeastSquares& least_squares() override { return squares; }
    [[nodiscard]] Vector parameters() const override { return curve.read(solution_.fraction); }
    void assign(const Vector& parameters) override { curve.write(parameters, solution_.fraction); }
    [[nodiscard]] Model printed() const override {
        return as_model(presented(solution_.model(), context_.space));
    }
    Point descend(LeastSquares& surrogate, Vector start, const Thoroughness& thoroughness) override;
    [[nodiscard]] Complexity complexity() const override;
    double extrapolation_penalty(Rigour /*rigour*/) override {
        return solution_.barrier.worst_penalty(curve.kernel(parameters()));
    }
    [[nodiscard]] bool may_have_pole() const override { return !solution_.barrier.enabled(); }
    void round_constants(Judgement& judgement) override;  ///< It is in integers.cpp.

    FractionCurve curve;
    LeastSquares squares;

private:
    Solution& solution_;
    const FractionContext& context_;
};

/// Runs Levenberg-Marquardt on the given slots, and sets the solution's estimate.
void fit(Solution& solution, Slots slots, const Thoroughness& thoroughness,
         const FractionContext& context);

/// Normalises the fraction first, and then fits all that is free.
void fit(Solution& solution, const Thoroughness& thoroughness, const FractionContext& context);

/// Runs Nelder-Mead on the objective's loss itself.
void fit_by_simplex(Solution& solution, SimplexOptions options, const FractionContext& context);

/// Sets the solution's judgement. It is left with no score unless it beats `rival`.
void judge(Solution& solution, double rival, const FractionContext& context);

/// By how much χ² must fall for an inactive slot to be worth its place, or an active one to stay.
double slot_price(const Fraction& fraction, const Slot& slot, const FractionContext& context);

Array predictions_of(const Fraction& fraction, const Context& context);

}  // namespace cfr
