#pragma once

#include "trees/tree_search.hpp"

namespace cfr {

/// In many transformations of the problem, the few products of powers and waves whose sum, or whose
/// ratio of sums, fits best. That takes linear algebra alone, so a transformation costs about a
/// millisecond.
class SparseSumSearch : public TreeSearch {
public:
    using TreeSearch::TreeSearch;

private:
    void explore(const Budget& budget) override;
};

}  // namespace cfr
