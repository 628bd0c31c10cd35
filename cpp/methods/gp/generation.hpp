#pragma once

// Both kinds of genetic programming select by tournaments, and can keep a record of each
// generation.

#include "trees/tree.hpp"

namespace cfr {

/// A child's loss, and its parents' mean loss.
struct Birth {
    double loss;
    double parents_loss;
};

/// The population after a generation. Fitness is the root of a squared loss over that of the mean,
/// or the plain ratio for other losses.
struct GenerationRecord {
    double mean;
    double best;
    double worst;  ///< Like the mean, of those that are finite
    Index duplicates;
    Index better;  ///< Children, than their parents' mean
    Index worse;

    void persist(Archive& archive) { archive(mean, best, worst, duplicates, better, worse); }
};

GenerationRecord record_of(const std::vector<Tree>& members, const std::vector<Birth>& births,
                           const Context& context);

const Tree& tournament(const std::vector<Tree>& members, Index size, Random& random);

}  // namespace cfr
