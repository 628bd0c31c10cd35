#pragma once

// This search builds sums of like terms in one input, such as peaks or waves on a trend. Each new
// term starts from what the sum so far leaves unexplained, and then all are fitted again.

#include "trees/tree_search.hpp"

namespace cfr {

class LikeTermSearch : public TreeSearch {
public:
    using TreeSearch::TreeSearch;

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    [[nodiscard]] double share_done() const override;

    Index steps_ = 0;
};

}  // namespace cfr
