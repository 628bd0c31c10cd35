#pragma once

#include <unordered_map>
#include <vector>

#include "methods/mcts/prefix_game.hpp"
#include "trees/tree.hpp"

namespace cfr::mcts {

/// A place in a fitted tree where something new is to grow.
struct Hole {
    enum class Use : std::uint8_t {
        Replace,  ///< The old subtree, or its core, is one of the leaves to choose from.
        Add,
        Multiply,
    };

    Tree host;
    Index root = 0;
    Use use = Use::Replace;
    Index most_tokens = 1;
    Index most_nodes = 1;  ///< Of the whole tree
    OperatorSet operators = {};
};

/// The expression game in a hole. Each tree gets coefficients and an intercept, and is fitted to a
/// few rows before it is rewarded. The reward is on the logarithm of the error, so it has no scale.
class HoleGame : public PrefixGame {
public:
    HoleGame(const Hole& hole, const Context& context);

    double reward(const State& state);

    [[nodiscard]] Index playouts() const { return playouts_; }

    /// The best few trees, fitted to all of the sample, trimmed and scored.
    std::vector<Tree> winners();

private:
    [[nodiscard]] Expression filled(Expression part) const;
    void draw_constants(Expression& part) const;

    const Hole& hole_;
    const Context& context_;
    Context screening_;
    Expression old_;
    double old_size_;  ///< The root mean square of its values
    double host_estimate_;
    std::unordered_map<std::uint64_t, double> rewards_;  ///< By canonical shape
    std::vector<Tree> best_;
    Index playouts_ = 0;
};

}  // namespace cfr::mcts
