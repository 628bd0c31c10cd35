#pragma once

#include <optional>

#include "trees/tree.hpp"

// The default preset's variation. A child starts out close to its parent's values, so that a few
// steps of fitting show what it is worth.
namespace cfr {

/// The parent with the donor's most helpful subtree worked in.
std::optional<Expression> cross(const Tree& parent, const Tree& donor, const Context& context);

std::optional<Expression> mutate(const Tree& parent, const Context& context);

}  // namespace cfr
