#pragma once

// The normal form is a sum of products of powers, with like parts merged and the rest sorted, so
// that formulas which differ only in how they are written become equal.

#include <cstdint>
#include <memory>
#include <optional>

#include "expression/expression.hpp"

namespace cfr::normal {

/// Identifies a part: `shape` ignores the values of its fitted constants, and `exact` doesn't.
struct Key {
    std::uint64_t shape = 0;
    std::uint64_t exact = 0;
};

struct Sum;

struct Factor {
    Op op = Op::Variable;  ///< `Add` stands for a sum in brackets
    Index input = 0;
    std::shared_ptr<const Sum> first;
    std::shared_ptr<const Sum> second;
    int power = 1;
    Key key;  ///< Without the power
};

struct Term {
    double coefficient = 1.0;
    std::vector<Factor> factors;
    Key key;  ///< Without the coefficient
};

struct Sum {
    double constant = 0.0;
    std::vector<Term> terms;
    bool fixed = false;  ///< A bare constant that is not to be fitted

    [[nodiscard]] Key key() const;
};

/// Whether a factor of this operator has had its operand's scale taken out, which leaves that
/// operand's first coefficient at ±1.
bool has_unit_operand(const Factor& factor);

/// With all its square roots as one. That is no longer a normal form, but it reads better.
Term under_one_root(Term term);

/// c·exp(u + d) as ±exp(u + d + log|c|), if it has such a d. That saves a constant where exp(d)
/// can't be taken out, as in a decay over Unix times.
std::optional<Term> with_coefficient_in_shift(const Term& term);

struct Rules {
    double largest_shift;  ///< exp(u + c) becomes a multiple of exp(u) if |c| is below this
    bool trades_waves;     ///< sin and cos may stand in for each other
    bool has_roots;        ///< A power of a half is written with sqrt
    bool has_powers;       ///< Roots of roots, and x·sqrt(x), are written as powers
};

Sum from_expression(const Expression& expression, const Rules& rules);

}  // namespace cfr::normal
