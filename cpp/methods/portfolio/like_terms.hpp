#pragma once

// This search builds sums of like terms in one input, such as peaks, waves or steps on a trend.
// Each new term starts from what the sum so far leaves unexplained, and then all are fitted again.

#include "trees/tree_search.hpp"

namespace cfr {

class LikeTermSearch : public TreeSearch {
public:
    using TreeSearch::TreeSearch;

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    std::optional<Expression> next_trend(Index input, Random& random);

    Index steps_ = 0;
    Index steps_left_ = 0;  ///< Until the choice improves
    double last_score_ = kInfinity;
};

}  // namespace cfr
