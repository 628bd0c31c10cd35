#pragma once

// In the default Monte Carlo search each of several players holds a tree. In a turn it cuts a hole
// in that, roots a new search there, and moves on to the best that the search finds.

#include "methods/gp/weak_terms.hpp"
#include "methods/mcts/hole.hpp"
#include "methods/mcts/options.hpp"

namespace cfr::mcts {

class RegrowingSearch : public FreeFormSearch {
public:
    RegrowingSearch(const Problem& problem, const SearchOptions& search, const Options& options);

    [[nodiscard]] Index playouts() const { return playouts_; }

    void persist(Archive& archive) override;

private:
    struct alignas(64) Player {  // Threads work on neighbours, which must not share a cache line.
        Random random{0, 0};
        Tree tree = {};
        Index most_nodes = 0;
        OperatorSet operators = {};
        Index idle = 0;  ///< Searches since its tree last improved. The more, the deeper the next.
        Index playouts = 0;
        Effort effort = {};
        Trees found = {};

        void persist(Archive& archive) {
            archive(random, most_nodes, operators, idle);
            if (most_nodes > 0) {  // Otherwise it has not begun.
                archive(tree);
            }
        }
    };

    void explore(const Budget& budget) override;
    [[nodiscard]] double share_done() const override { return settings_.share_done(playouts_); }
    [[nodiscard]] double work_after_exact() const override { return kRegrowingWorkAfterExact; }
    void begin_with(const Trees& trees) override;
    void restart(Player& player) const;
    Trees regrow(Player& player, Index allowance, const Context& context) const;
    void take_turn(Player& player, Index allowance, const Budget& budget) const;

    Options settings_;
    std::vector<Player> players_;
    Index playouts_ = 0;
};

}  // namespace cfr::mcts
