#pragma once

// Guesses at one more term in one input start from what a sum leaves unexplained.

#include "trees/tree_fit.hpp"

namespace cfr {

enum class TermKind : std::uint8_t { Wave, Gaussian, Step, Kink, Lorentzian, Exponential, Pole };

/// Several ways to extend the sum by such a term, whose weight is yet to be fitted.
std::vector<Expression> extensions_of(const Tree& sum, TermKind kind, Index input,
                                      const Context& context);

}  // namespace cfr
