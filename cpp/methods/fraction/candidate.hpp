#pragma once

// This is a fraction as the judge and the fitters see it.

#include "methods/fraction/curve.hpp"
#include "methods/fraction/gauge.hpp"

namespace cfr {

/// A solution as a least-squares problem in some of its slots, held back by its barrier and a
/// ridge.
class FractionCandidate : public Candidate {
public:
    FractionCandidate(Solution& solution, std::vector<Slot> slots, const FractionContext& context);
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
    void round_constants(Judgement& judgement) override;

    FractionCurve curve;
    LeastSquares squares;

private:
    Solution& solution_;
    const FractionContext& context_;
};

/// Sets the solution's judgement. It is left with no score unless it beats `rival`.
void judge(Solution& solution, double rival, const FractionContext& context);

/// By how much χ² must fall for an inactive slot to be worth its place, or an active one to stay.
double slot_price(const Fraction& fraction, const Slot& slot, const FractionContext& context);

Array predictions_of(const Fraction& fraction, const Context& context);

}  // namespace cfr
