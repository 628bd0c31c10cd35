#pragma once

// Koza's genetic programming has one population, and fits no constants. A step is a generation.

#include "methods/gp/generation.hpp"
#include "trees/tree_search.hpp"

namespace cfr {

class ClassicGpSearch : public ClassicTreeSearch {
public:
    ClassicGpSearch(const Problem& problem, const SearchOptions& options, const GpOptions& gp)
        : ClassicTreeSearch(problem, options), gp_(gp) {}

    [[nodiscard]] const std::vector<GenerationRecord>& records() const { return records_; }
    void persist(Archive& archive) override {
        ClassicTreeSearch::persist(archive);
        archive(members_, records_);
    }

private:
    void explore(const Budget& budget) override;

    GpOptions gp_;
    Trees members_;
    std::vector<GenerationRecord> records_;
};

}  // namespace cfr
