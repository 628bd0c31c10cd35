#pragma once

#include <memory>

#include "methods/mcts/options.hpp"
#include "trees/tree_search.hpp"

namespace cfr::mcts {

/// Plain UCT on one tree, with the constants 0, 1 and 2 and the reward 1/(1 + loss).
class ClassicSearch : public ClassicTreeSearch {
public:
    ClassicSearch(const Problem& problem, const SearchOptions& search, const Options& options);
    ~ClassicSearch() override;

    [[nodiscard]] Index playouts() const { return playouts_; }

    void persist(Archive& archive) override;

private:
    class Game;

    void explore(const Budget& budget) override;
    [[nodiscard]] double share_done() const override;

    Options settings_;
    std::unique_ptr<Game> game_;
    Index playouts_ = 0;
};

}  // namespace cfr::mcts
