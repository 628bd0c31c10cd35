#pragma once

// These count a grammar's terms and sentences of each length up to its longest, by generating
// functions.

#include "methods/grammar/grammar.hpp"

namespace cfr::grammar {

std::vector<double> count_terms(const Grammar& grammar);
std::vector<double> count_sentences(const Grammar& grammar);

}  // namespace cfr::grammar
