#pragma once

// In many transformations of the problem, this search finds the few products of powers and waves
// whose sum, or whose ratio of sums, fits best. That takes linear algebra alone, so a
// transformation costs about a millisecond.

#include "trees/tree_search.hpp"

namespace cfr {

class SparseSumSearch : public TreeSearch {
public:
    using TreeSearch::TreeSearch;

private:
    void explore(const Budget& budget) override;
};

}  // namespace cfr
