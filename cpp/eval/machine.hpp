#pragma once

// The machine evaluates the trees of a search, as fast as the processor allows.

#include "eval/program.hpp"
#include "linalg/dense.hpp"

namespace cfr {

/// Runs a program with SIMD on blocks of rows that stay in the first-level cache, forwards for the
/// value and backwards for the Jacobian. It allocates only for a larger program than it has had.
///
/// Its sums round otherwise than the printed formula's, and its functions are less exact, so a
/// figure that a user sees comes from `evaluate` instead.
template <class Scalar>
class Machine {
public:
    static constexpr Index kBlockRows = 1024 / sizeof(Scalar);

    /// `table` has the columns that a program counts before its results, padded to whole strips.
    Machine(const Program& program, const Columns<Scalar>& table);

    /// Takes up the program as it now is, with these parameters.
    void load(const Vector& parameters);

    /// The values of at most a block of rows, valid until the next call.
    const Scalar* forward(Index first, Index rows);

    /// After `forward`: writes the derivatives of `scale` × value by each parameter to columns that
    /// lie `stride` apart.
    void backward(const double* scale, Scalar* jacobian, Index stride);

    /// After `forward`: an operand's values, without its weight.
    [[nodiscard]] const Scalar* source(Index operand) const;

private:
    Scalar* result(Index instruction) { return scratch_.data() + instruction * block_rows_; }
    Scalar* adjoint(Index instruction) { return result(count_ + instruction); }
    void sum(const Program::Instruction& instruction, Scalar* out);
    void pass_back(Index operand, const Scalar* adjoint, Scalar* jacobian, Index stride);
    [[nodiscard]] bool leads_to_parameters(Index operand) const;

    const Program& program_;
    const Columns<Scalar>& table_;
    Index count_ = 0;
    Index block_rows_;
    Eigen::Matrix<Scalar, Eigen::Dynamic, 1> scratch_;
    std::vector<Scalar> weights_;
    Index first_ = 0;
    Index rows_ = 0;
};

}  // namespace cfr
