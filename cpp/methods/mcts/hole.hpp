#pragma once

// A hole is a place in a fitted tree where something new is to grow, by a game of its own.

#include "methods/mcts/prefix_game.hpp"

namespace cfr::mcts {

struct Hole {
    enum class Use : std::uint8_t {
        Replace,  ///< The old subtree, or its core, is one of the leaves to choose from.
        Add,
        Multiply,
    };

    Tree host;
    Index root = 0;
    Use use = Use::Replace;
    Index most_nodes = 1;  ///< Of the whole tree
    OperatorSet operators = {};
    Index most_tokens = 1;
};

/// Each tree that is played in a hole gets coefficients and an intercept, and is fitted to a few
/// rows before it is rewarded. The reward is on the logarithm of the error, so it has no scale.
class HoleGame : public PrefixGame {
public:
    HoleGame(const Hole& hole, const Context& context);

    double reward(const State& state);

    /// The best few trees, fitted to all of the sample, pruned and judged.
    Trees best_trees();

private:
    [[nodiscard]] Expression filled(Expression part) const;
    void draw_constants(Expression& part) const;

    const Hole& hole_;
    const Context& context_;
    Context screening_ = context_.on(context_.problem.screening());
    Expression old_ = hole_.host.expression.subtree(hole_.root);
    double old_size_;  ///< The root mean square of its values
    double host_estimate_;
    std::unordered_map<std::uint64_t, double> rewards_;  ///< By canonical shape
    Trees best_;
};

}  // namespace cfr::mcts
