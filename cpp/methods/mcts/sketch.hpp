#pragma once

#include <optional>
#include <vector>

#include "methods/mcts/prefix_game.hpp"
#include "methods/mcts/term_library.hpp"
#include "trees/tree.hpp"

namespace cfr::mcts {

/// The expression game for a whole formula. A term is taken as it is spelled, with nothing inside
/// it fitted, so a playout costs a small part of one in a hole. Its reward is how well it fits a
/// few rows together with the best of the short terms that have come up so far.
class SketchGame : public PrefixGame {
public:
    SketchGame(const OperatorSet& operators, Index most_tokens, const Context& context);

    double reward(const State& state);

    [[nodiscard]] Index playouts() const { return playouts_; }

    /// The best formula, if any, with all its constants fitted to the sample, trimmed and scored.
    [[nodiscard]] std::vector<Tree> winners() const;

private:
    const Context& context_;
    bool divides_;
    std::vector<Index> rows_;
    Matrix inputs_;
    TermLibrary library_;
    Expression term_;
    Array values_;
    std::optional<Expression> best_;
    double highest_ = -kInfinity;
    Index playouts_ = 0;
};

}  // namespace cfr::mcts
