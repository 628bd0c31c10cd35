#pragma once

// Both kinds of genetic programming share these: the options, the record of a generation,
// tournaments, and Koza's operators, which know nothing of the data.

#include "trees/tree.hpp"

namespace cfr {

using Trees = std::vector<Tree>;

/// Python's option table has the meanings, ranges and defaults.
struct GpOptions {
    Index population{};
    Index tournament{};
    double crossover_chance{};
    double mutation_chance{};
    bool elitism{};
    bool statistics{};  ///< A record is kept of each generation.
};

/// A child's loss, and its parents' mean loss.
struct Birth {
    double loss;
    double parents_loss;
};

using Births = std::vector<Birth>;

/// This describes the population after a generation. Fitness is the root of a squared loss over
/// that of the mean, or the plain ratio for other losses.
struct GenerationRecord {
    double mean;
    double best;
    double worst;  ///< Like the mean, of those that are finite
    Index duplicates;
    Index better;  ///< So many children are better than their parents' mean.
    Index worse;

    void persist(Archive& archive) { archive(mean, best, worst, duplicates, better, worse); }
};

GenerationRecord record_of(const Trees& members, const Births& births, const Context& context);

const Tree& tournament(const Trees& members, Index size, Random& random);

/// Constants are drawn from 0..1. A full tree has all its leaves at `depth`; another may stop
/// sooner.
Expression random_tree(Index depth, bool full, const Context& context);

/// A random subtree is replaced by a random one of the donor's.
Expression swap_subtree(const Expression& expression, const Expression& donor, Random& random);

/// A random subtree is replaced by a new one of at most that depth.
Expression regrow_subtree(const Expression& expression, Index depth, const Context& context);

}  // namespace cfr
