#pragma once

// The default genetic programming evolves small islands of trees whose constants are fitted. A step
// is a generation of all islands.

#include "methods/gp/island.hpp"
#include "methods/gp/weak_terms.hpp"
#include "trees/subsearch.hpp"

namespace cfr {

class GpSearch : public FreeFormSearch {
public:
    GpSearch(const Problem& problem, const SearchOptions& options, const GpOptions& gp);

    /// Makes searches like this one for parts of a problem.
    static SearchMaker for_parts(const GpOptions& gp);

    [[nodiscard]] const std::vector<GenerationRecord>& records() const { return records_; }

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    void begin_with(const Trees& trees) override;

    GpOptions gp_;
    std::vector<Island> islands_;
    std::vector<GenerationRecord> records_;
};

}  // namespace cfr
