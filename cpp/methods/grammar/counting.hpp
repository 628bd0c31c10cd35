#pragma once

#include <vector>

#include "methods/grammar/grammar.hpp"

namespace cfr::grammar {

/// The number of each length up to the grammar's longest, from generating functions.
std::vector<double> count_terms(const Grammar& grammar);
std::vector<double> count_sentences(const Grammar& grammar);

}  // namespace cfr::grammar
