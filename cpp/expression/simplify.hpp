#pragma once

// Simplifying writes a formula's normal form out again, for a fit or for a reader.

#include <cstdint>

#include "expression/language.hpp"

namespace cfr {

enum class Purpose : std::uint8_t {
    Fitting,   ///< Every term that can have a coefficient of its own has one, even if it is 1.
    Printing,  ///< As short as the rules allow
};

struct Canonical {
    Expression expression;
    std::uint64_t shape = 0;  ///< The same for formulas that differ only in their fitted constants
};

/// The same function wherever the original is defined, with constants folded, like terms and
/// factors merged, and operands sorted. It is spelled in the language's operators where it can be.
Canonical simplify(const Expression& expression, const Language& language, Purpose purpose);

/// Only without its terms of 0 and factors of 1, for where a language forbids the canonical form.
Expression without_idle_constants(const Expression& expression, const Language& language);

}  // namespace cfr
