#pragma once

// These fit a sentence's parameters, and rank it among the others of its length.

#include "methods/grammar/grammar.hpp"
#include "methods/grammar/tuning.hpp"
#include "trees/tree.hpp"

namespace cfr::grammar {

/// Among sentences of one length, a lower rank is better.
struct RankedSentence {
    Sentence sentence;
    double rank = kInfinity;
    Tree tree = {};

    /// The next fit needs no more than this, since it makes the tree anew.
    void persist(Archive& archive) { archive(sentence, rank, tree.variance); }
};

using Candidates = std::vector<RankedSentence>;

/// The variance is relative to the target's, so that ranks on different rows are comparable.
inline double rank_of(double variance, Index parameters, Index rows) {
    return std::log(std::max(variance, kLeastRanked)) + kRankPrice * real(parameters) / real(rows);
}

/// Fits by variable projection. The first start keeps the parameters that have a value and draws
/// the others; later ones draw some or all anew.
void fit(RankedSentence& candidate, const Tries& tries, const Context& context);

/// Gives the fitted candidate as a user would get it, with its score: simplified, and without
/// parameters that can't be told from 0.
Tree to_judged_tree(const RankedSentence& candidate, const Context& context);

}  // namespace cfr::grammar
