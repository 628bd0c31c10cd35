#pragma once

#include <optional>

#include "core/box.hpp"
#include "expression/certificate.hpp"
#include "expression/expression.hpp"
#include "fraction/fraction.hpp"

// A formula that is written as a continued fraction of linear terms can be read back as one.
namespace cfr {

std::optional<Fraction> to_fraction(const Expression& expression, Index inputs);

/// A fraction's own proof sees that a tail which passes through 0 is no pole of the whole, which
/// intervals can't. Nothing if the formula is no fraction.
std::optional<Certificate> certify_as_fraction(const Expression& expression, const Box& box);

}  // namespace cfr
