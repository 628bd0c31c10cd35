#pragma once

// A fraction's curve gives its values and derivatives on the rows of `Sample::scaled`, as a
// function of the coefficients in some of its slots.

#include "methods/fraction/pole_barrier.hpp"
#include "search/context.hpp"

namespace cfr {

class FractionCurve : public Curve {
public:
    /// The curve can be differentiated by an inactive slot, but not moved along it.
    FractionCurve(const Fraction& fraction, Slots slots, const Matrix& inputs);

    /// Gives the curve a penalty: the barrier's, and `ridge` times each squared parameter.
    void restrain(PoleBarrier& barrier, const Context& context, Vector ridge);

    [[nodiscard]] const Slots& slots() const { return slots_; }
    [[nodiscard]] Vector read(const Fraction& fraction) const;
    void write(const Vector& parameters, Fraction& fraction) const;
    Kernel& kernel(const Vector& parameters);

    /// Estimates for every slot how far the sum of squares would fall if it alone were fitted.
    Matrix gains(const Vector& parameters, const Array& residuals, const Array& scale);

    void predict(const Vector& parameters, Array& prediction) override;
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<float>& block) override;
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<double>& block) override;
    [[nodiscard]] double row_work() const override;
    double penalty(const Vector& parameters) override;
    void add_penalty(const Vector& parameters, double strength, Matrix& equations) override;
    bool tighten(const Vector& trial) override;

private:
    template <class Scalar>
    void fill_jacobian(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<Scalar>& block);

    const Matrix& inputs_;
    Index fraction_rows_;
    bool plain_;
    Slots slots_;
    Kernel kernel_;
    std::vector<double*> targets_;    ///< Where the kernel keeps each parameter, if it does
    PoleBarrier* barrier_ = nullptr;  ///< Only if it is enabled
    const Context* context_ = nullptr;
    Vector ridge_ = Vector::Zero(length(slots_));
};

}  // namespace cfr
