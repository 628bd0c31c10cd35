#pragma once

// The classic preset is plain UCT on one tree, with the constants 0, 1 and 2 and the reward
// 1/(1 + loss). The search is its own game.

#include "methods/mcts/monte_carlo.hpp"
#include "methods/mcts/options.hpp"
#include "methods/mcts/prefix_game.hpp"
#include "trees/tree_search.hpp"

namespace cfr::mcts {

class ClassicSearch : public ClassicTreeSearch, public PrefixGame {
public:
    ClassicSearch(const Problem& given, const SearchOptions& search, const Options& options);

    double reward(const State& state);
    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    [[nodiscard]] double share_done() const override { return settings_.share_done(playouts()); }
    double rough_excess();

    Options settings_;
    /// The other half of the memory is for its snapshots.
    GameTree<ClassicSearch> tree_{*this, {}, {true, settings_.exploration, 0.5 * settings_.memory}};
    TreeCurve curve_;
    bool constrained_ = problem().language().limits_nesting();
    const Context* context_ = nullptr;  ///< Of the present step
    Array prediction_;
    std::vector<double> lowest_by_size_;
    std::vector<std::pair<std::uint64_t, double>> rewards_{kRememberedRewards};
    Tree candidate_;
};

}  // namespace cfr::mcts
