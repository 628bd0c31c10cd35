#pragma once

// In logarithms a product of powers is a plane, whatever the units and the signs, and each bracket
// adds one term. So forms are fitted to log|y|, where all their outer exponents can be solved for.

#include "trees/subsearch.hpp"

namespace cfr {

/// A form is a constant, plus a weight times each input's logarithm, plus a weight times each of
/// its parts. A part is the logarithm of a bracket's size, or a product, which is then an
/// exponential's operand.
class LogTable {
public:
    /// The inputs must not be 0 on any row of the problem's sample.
    LogTable(const Problem& problem, std::vector<Index> inputs);

    /// Forms are fitted on this.
    [[nodiscard]] const Problem& problem() const { return *problem_; }

    [[nodiscard]] Index input_count() const { return length(inputs_); }

    /// The centred logarithms of the inputs' sizes, by row.
    [[nodiscard]] auto logarithms() const {
        return columns_->data().inputs.leftCols(input_count());
    }

    /// The inputs whose range is that of an angle in radians.
    [[nodiscard]] const std::vector<Expression>& angles() const { return angles_; }

    /// It has the coefficient's value where all logarithms are 0. An input with an odd exponent
    /// keeps its sign.
    [[nodiscard]] Expression product(double coefficient, const Array& exponents) const;

    [[nodiscard]] Expression form(const std::vector<Expression>& parts) const;
    [[nodiscard]] std::vector<Expression> parts_of(const Expression& form) const;

    /// Whether a stored formula has the structure that `model` relies on.
    [[nodiscard]] bool is_part(const Expression& part) const;

    /// The model of the target that a form stands for, with the signs that suit the rows best.
    [[nodiscard]] Expression model(const Expression& form) const;

private:
    [[nodiscard]] Expression plane(double constant, const Array& slopes) const;
    [[nodiscard]] Expression powers(const Expression& plane) const;
    [[nodiscard]] Expression in_raw_inputs(const Expression& part) const;

    const Sample& rows_;
    std::vector<Index> inputs_;
    Array target_;
    std::vector<Expression> formulas_;  ///< Of the columns, in the raw inputs
    std::vector<Expression> scaled_;    ///< Each input over its geometric mean
    std::vector<std::optional<Index>> sign_columns_;
    std::vector<Expression> angles_;
    std::optional<DerivedInputs> columns_;
    std::optional<Subproblem> posed_;
    std::optional<Problem> problem_;
};

}  // namespace cfr
