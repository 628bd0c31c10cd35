#pragma once

#include "methods/grammar/fitting.hpp"

namespace cfr::grammar {

/// Where a candidate's residuals point.
struct Hints {
    std::vector<Index> inputs;        ///< Worth growing by: all, unless there are many
    std::vector<Monomial> monomials;  ///< Whose shorter parts may show no gain, as with x·y·z
};

Hints hints_for(const RankedSentence& candidate, const Grammar& grammar, const Context& context);

}  // namespace cfr::grammar
