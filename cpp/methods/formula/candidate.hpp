#pragma once

// This is a user's formula as the refinement sees it.

#include "curves/formula_curve.hpp"
#include "methods/formula/formula_fit.hpp"
#include "methods/formula/tuning.hpp"

namespace cfr {

class FormulaCandidate : public Candidate {
public:
    /// The task and the context's parts must outlive it.
    FormulaCandidate(const FormulaTask& task, const Context& context, std::int64_t& iterations)
        : context(context),
          curve(task.formula, context.rows.inputs(), context.loss(), task.bounds),
          task_(task),
          iterations_(iterations) {}

    LeastSquares& least_squares() override { return squares; }
    [[nodiscard]] Vector parameters() const override { return parameters_; }
    void assign(const Vector& parameters) override {
        parameters_ = with_reduced_phases(parameters);
    }
    [[nodiscard]] Model printed() const override { return {expression_at(parameters_)}; }
    [[nodiscard]] Vector within_bounds(Vector parameters) const override {
        return task_.bounds.nearest(parameters);
    }
    Point descend(LeastSquares& surrogate, Vector start, const Thoroughness& thoroughness) override;
    Descent descend_from(LeastSquares& sum, const Vector& start, const DescentOptions& options);
    [[nodiscard]] Expression expression_at(const Vector& parameters) const;

    /// It changes only parameters that stand once, and have neither a start nor a bound.
    [[nodiscard]] Vector with_positive_amplitudes(Vector parameters) const;

    const Context context;
    FormulaCurve curve;
    LeastSquares squares{curve, context.loss(), context.effort};
    bool has_converged = false;

private:
    /// Brings each phase within half a turn of its start, or of 0, as far as its bounds allow.
    [[nodiscard]] Vector with_reduced_phases(Vector parameters) const;

    [[nodiscard]] Vector with_moved_breaks(Vector parameters) const;

    const FormulaTask& task_;
    std::int64_t& iterations_;
    Vector parameters_;
};

}  // namespace cfr
