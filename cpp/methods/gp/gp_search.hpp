#pragma once

#include <vector>

#include "methods/gp/island.hpp"
#include "trees/subsearch.hpp"

namespace cfr {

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

/// Genetic programming. A step is a generation of all islands.
class GpSearch : public TreeSearch {
public:
    GpSearch(const Data& data, const GpOptions& options);

    /// Makes searches like this one for parts of a problem.
    static SearchMaker for_parts(const GpOptions& options);

    [[nodiscard]] const std::vector<GenerationRecord>& records() const { return records_; }

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    void begin_with(const std::vector<Tree>& trees) override;
    void restart_idle_islands();
    void record(const Budget& budget);

    GpOptions options_;
    std::vector<Island> islands_;
    std::vector<GenerationRecord> records_;
};

}  // namespace cfr
