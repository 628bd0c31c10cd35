#pragma once

#include <memory>
#include <vector>

#include "fraction/options.hpp"
#include "gp/gp_options.hpp"
#include "grammar/sentence_search.hpp"
#include "mcts/mcts_options.hpp"
#include "trees/tree_search.hpp"

namespace cfr {

struct PortfolioOptions {
    GpOptions gp;  ///< Its tree options are the portfolio's own
    mcts::Options mcts;
    grammar::Options grammar;
    FractionOptions fraction;
};

/// All the searches on one front. A step is one step of the search that is furthest behind its
/// share of the work, and a search's share grows while it improves the choice.
class Portfolio : public TreeSearch {
public:
    Portfolio(const Data& data, const PortfolioOptions& options);

private:
    struct Member {
        std::unique_ptr<Search> search;
        TreeSearch* peer;  ///< The same, if it scores trees as the portfolio does
        double share;
        double clock = 0.0;    ///< Its work, over its share at the time
        double promise = 0.0;  ///< 1 after a gain, and fading with its work
        Effort counted = {};
        double score = kInfinity;  ///< Its own, of its choice
    };

    void explore(const Budget& budget) override;
    [[nodiscard]] double work_after_exact() const override { return 1e8; }
    void collect(Member& member, const Status& status, const Budget& budget);

    std::vector<Member> members_;
};

}  // namespace cfr
