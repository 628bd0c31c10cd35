#pragma once

#include <algorithm>
#include <cmath>

#include "methods/grammar/grammar.hpp"
#include "trees/tree.hpp"

namespace cfr::grammar {

/// A sentence and how well it fits. Among those of one length, a lower rank is better.
struct RankedSentence {
    Sentence sentence;
    double rank = kInfinity;
    Tree tree;

    /// All that the next fit needs, which makes the tree anew.
    void persist(Archive& archive) { archive(sentence, rank, tree.variance); }
};

/// From a fit's variance relative to the target's, so that ranks on different rows are comparable.
inline double rank_of(double variance, Index parameters, Index rows) {
    return std::log(std::max(variance, 1e-14)) + 4.0 * real(parameters) / real(rows);
}

inline void sort_by_rank(std::vector<RankedSentence>& candidates) {
    std::stable_sort(
        candidates.begin(), candidates.end(),
        [](const RankedSentence& a, const RankedSentence& b) { return a.rank < b.rank; });
}

struct Tries {
    int starts;  ///< At most: they end when the best optimum recurs
    int draws;   ///< A start is the best of so many, each with only its linear coefficients fitted
    int iterations;
};

/// Fits by variable projection. The first start keeps the parameters that have a value and draws
/// the others; later ones draw some or all anew.
void fit(RankedSentence& candidate, const Tries& tries, const Context& context);

/// The fitted candidate as a user would get it, with its score: simplified, and without parameters
/// that can't be told from 0.
Tree to_judged_tree(const RankedSentence& candidate, const Context& context);

}  // namespace cfr::grammar
