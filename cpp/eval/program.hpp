#pragma once

// A program is what the machine runs.

#include <cstdint>

#include "expression/expression.hpp"

namespace cfr {

/// An expression compiled for speed. Constants, inputs, signs and coefficients get no instruction
/// of their own: each operand is a weight times a column, and a whole sum is one instruction.
///
/// Columns are numbered: the inputs, the centred inputs, ones, then each instruction's result.
struct Program {
    struct Operand {
        std::int32_t column = 0;
        std::int32_t parameter = -1;  ///< If there is one, it multiplies the factor
        double factor = 1.0;
    };

    struct Instruction {
        Op op;  ///< `Add` sums any number of operands
        std::int32_t first;
        std::int32_t count;
        bool has_parameters;
    };

    /// With `centre`, a sum that has a constant works on centred inputs, and its constant's
    /// parameter is its value at their centre. That keeps a fit well-conditioned far from the
    /// origin.
    Program(const Expression& expression, Index inputs, const Array* centre);

    /// Becomes another expression's program, in the memory that it has.
    void assign(const Expression& expression);

    [[nodiscard]] Index ones() const { return 2 * inputs; }
    [[nodiscard]] Index first_result() const { return ones() + 1; }
    [[nodiscard]] bool is_centred(Index column) const {
        return column >= inputs && column < ones();
    }

    [[nodiscard]] static double weight(const Operand& operand, const Vector& parameters) {
        return operand.parameter < 0 ? operand.factor
                                     : operand.factor * parameters[operand.parameter];
    }

    [[nodiscard]] Vector read(const Expression& expression) const;
    void write(Vector parameters, Expression& expression) const;

    Index inputs;
    const Array* centre;
    std::vector<Operand> operands;
    std::vector<Instruction> instructions;  ///< The last gives the value
    std::vector<Index> parameter_nodes;

private:
    void shift_constants(Vector& parameters, double direction) const;

    // The compiler's stacks
    std::vector<Operand> pending_;
    std::vector<Index> starts_;
};

}  // namespace cfr
