#pragma once

// This curve fits a user's formula, with the exact interpreter's values.

#include <optional>

#include "eval/jacobian.hpp"
#include "fit/least_squares.hpp"

namespace cfr {

/// A formula on some rows, as a function of its bounded parameters.
class FormulaCurve : public Curve {
public:
    /// The loss has those same rows, and its target isn't centred.
    FormulaCurve(Formula formula, const InputView& inputs, const Loss& loss, Box bounds);

    /// From now on `project` sets these parameters, in which the formula must be linear.
    void solve_for(const std::vector<Index>& linear);

    void predict(const Vector& parameters, Array& prediction) override;
    void project(Vector& parameters, Array& prediction) override;
    void release(Vector& damping) const override;
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<float>& block) override;
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<double>& block) override;
    [[nodiscard]] double row_work() const override { return real(formula_.expression.size()); }
    [[nodiscard]] bool allows_single_precision() const override { return false; }

private:
    Formula formula_;
    InputView inputs_;
    const Loss& loss_;
    Box bounds_;
    Jacobian jacobian_;
    Array scale_;

    std::vector<Index> linear_;
    std::optional<Formula> linear_formula_;
    std::optional<Jacobian> terms_;
    Array raw_target_;
    Array raw_weight_;
};

}  // namespace cfr
