#pragma once

#include <vector>

#include "core/budget.hpp"
#include "fit/curve.hpp"
#include "methods/fraction/pole_barrier.hpp"

namespace cfr {

/// A fraction on the rows of `Sample::scaled`, as a function of the coefficients in some of its
/// slots.
class FractionCurve : public Curve {
public:
    /// The curve can be differentiated by an inactive slot, but not moved along it.
    FractionCurve(const Fraction& fraction, std::vector<Slot> slots, const Matrix& inputs);

    /// Gives the curve a penalty: the barrier's barrier, and `ridge` times each squared parameter.
    void restrain(PoleBarrier& barrier, Random& random, Effort& effort, Vector ridge);

    [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
    [[nodiscard]] Vector read(const Fraction& fraction) const;
    void write(const Vector& parameters, Fraction& fraction) const;
    Kernel& kernel(const Vector& parameters);

    /// For every slot of the matrix, roughly the fall in the sum of squares if it alone were
    /// fitted.
    Matrix promise(const Vector& parameters, const Array& residuals, const Array& scale);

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
    [[nodiscard]] bool has_barrier() const { return barrier_ != nullptr && barrier_->enabled(); }

    const Matrix& inputs_;
    Index fraction_rows_;
    bool plain_;
    std::vector<Slot> slots_;
    Kernel kernel_;
    std::vector<double*> targets_;  ///< Where the kernel keeps each parameter, if it does
    PoleBarrier* barrier_ = nullptr;
    Random* random_ = nullptr;
    Effort* effort_ = nullptr;
    Vector ridge_;
};

}  // namespace cfr
