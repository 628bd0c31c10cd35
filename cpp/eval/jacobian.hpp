#pragma once

// The Jacobian of a given formula serves its fit and its standard errors.

#include "core/data.hpp"
#include "eval/row_kernels.hpp"
#include "expression/formula.hpp"

namespace cfr {

/// A formula's values and its derivatives by its parameters, on a block of rows at a time. Unlike a
/// `Machine` it reads the caller's table, and its values are those of `evaluate`.
class Jacobian {
public:
    static constexpr Index kBlockRows = 256;

    /// The formula's constants may change between calls.
    Jacobian(const Formula& formula, const InputView& inputs);

    /// For at most a block of rows. Padding repeats the table's last row.
    void forward(Index first, Index padded_rows);

    /// After `forward`: the value on one of its rows.
    [[nodiscard]] double value(Index row) const {
        const RowValues& root = values_.back();
        return root.rows != nullptr ? root.rows[row] : root.constant;
    }

    /// After `forward`: the derivatives of `scale` × value, into the block's first columns.
    /// One that is not finite counts as 0, as in the operator table.
    void backward(const double* scale, Matrix& block);

private:
    void pass_down(Index node, Index operand);
    double* adjoint(Index node) { return &scratch_(0, length(values_) + node); }

    const Formula& formula_;
    InputView inputs_;
    std::vector<RowValues> values_;
    std::vector<bool> has_parameters_;
    Matrix scratch_;  ///< Each node's values, then the derivatives by them
    Index rows_ = 0;
};

/// Adds each row of a table, times its `scale`, to the R factor of the Jacobian and the residuals.
void qr_update_with_table(Matrix& r_factor, Jacobian& jacobian, const ArrayView& target,
                          const ArrayView& scale);

/// Rows by parameters, for a table that is small enough to hold that.
Matrix jacobian_of(const Formula& formula, const InputView& inputs);

}  // namespace cfr
