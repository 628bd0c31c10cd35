#pragma once

// A formula with named parameters is an expression, and the places where each parameter stands.

#include "expression/expression.hpp"

namespace cfr {

/// For each parameter, the positions of the constants that stand for it.
using Places = std::vector<std::vector<Index>>;

/// An expression as a function of some of its constants. A parameter may stand in several places.
struct Formula {
    static constexpr Index kNoParameter = -1;

    /// Throws std::invalid_argument if a place holds no constant.
    Formula(Expression expression, Places places);

    [[nodiscard]] Index parameters() const { return length(places); }

    void assign(const Vector& values);

    /// Some of these parameters, in all of which together the formula is linear.
    [[nodiscard]] std::vector<Index> linear_among(const std::vector<Index>& candidates) const;

    /// With only these as its parameters.
    [[nodiscard]] Formula restricted(const std::vector<Index>& kept) const;

    /// A node's operands, by position. An operator with one has it as both.
    [[nodiscard]] Index first_of(Index node) const { return first_operands[node]; }
    [[nodiscard]] static Index last_of(Index node) { return node - 1; }

    Expression expression;
    Places places;
    std::vector<Index> parameter_at;  ///< By node
    std::vector<Index> first_operands;
};

}  // namespace cfr
