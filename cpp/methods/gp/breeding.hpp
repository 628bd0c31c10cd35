#pragma once

// These vary the default search's trees. A child starts out close to its parent's values, so that a
// few steps of fitting show what it is worth.

#include "methods/gp/generation.hpp"
#include "methods/gp/tuning.hpp"

namespace cfr {

/// A variation may come to nothing.
using Child = std::optional<Expression>;

/// Works the donor's most helpful subtree into the parent.
Child cross(const Tree& parent, const Tree& donor, const Context& context);

Child mutate(const Tree& parent, const Context& context);

}  // namespace cfr
