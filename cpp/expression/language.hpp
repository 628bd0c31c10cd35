#pragma once

// A language limits the operators, nestings and size of a formula.

#include <array>
#include <bitset>
#include <iterator>

#include "expression/expression.hpp"

namespace cfr {

using OperatorSet = std::bitset<std::size(kOperators)>;

/// What a formula may be made of. The default allows everything.
struct Language {
    OperatorSet operators = OperatorSet().set();
    std::array<OperatorSet, std::size(kOperators)> forbidden_inside{};  ///< At any depth
    OperatorSet undrawn = {};  ///< A formula may keep these, but a search adds none at random.
    Index most_nodes = std::numeric_limits<Index>::max();
    Index most_depth = std::numeric_limits<Index>::max();

    /// A bare minus sign comes with subtraction.
    [[nodiscard]] bool has(Op op) const {
        return arity(op) == 0 || operators[static_cast<int>(op == Op::Neg ? Op::Sub : op)];
    }

    [[nodiscard]] bool draws(Op op) const { return has(op) && !undrawn[static_cast<int>(op)]; }

    /// Whether coefficients and offsets can be written.
    [[nodiscard]] bool is_affine() const { return has(Op::Add) && has(Op::Mul); }

    /// Whether an expression of its operators and size can still break its rules.
    [[nodiscard]] bool limits_nesting() const;

    /// The operators that it draws with so many operands.
    [[nodiscard]] std::vector<Op> with_arity(int operands) const;

    /// Takes in an expression's operators and size.
    void make_room_for(const Expression& expression);

    [[nodiscard]] bool allows(const Expression& expression) const {
        return expression.size() <= most_nodes && allows_but_for_size(expression);
    }
    [[nodiscard]] bool allows_but_for_size(const Expression& expression) const;
};

/// Drops the offsets and coefficients on the longest path, from the root, while it is too long.
Expression within_depth(Expression expression, Index most_depth);

}  // namespace cfr
