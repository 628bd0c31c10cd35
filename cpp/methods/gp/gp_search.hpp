#pragma once

#include <vector>

#include "methods/gp/island.hpp"
#include "trees/subsearch.hpp"

namespace cfr {

/// Genetic programming. A step is a generation of all islands.
class GpSearch : public TreeSearch {
public:
    GpSearch(const Problem& problem, const SearchOptions& options, const GpOptions& gp);

    /// Makes searches like this one for parts of a problem.
    static SearchMaker for_parts(const GpOptions& gp);

    [[nodiscard]] const std::vector<GenerationRecord>& records() const { return records_; }

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    void begin_with(const std::vector<Tree>& trees) override;

    GpOptions gp_;
    std::vector<Island> islands_;
    std::vector<GenerationRecord> records_;
};

}  // namespace cfr
