#pragma once

// A sketch is the expression game for a whole formula. A term is taken as it is written, with
// nothing inside it fitted, so a playout costs a small part of one in a hole. Its reward is how
// well it fits a few rows together with the best of the short terms that have come up so far.

#include "methods/mcts/prefix_game.hpp"
#include "methods/mcts/term_library.hpp"

namespace cfr::mcts {

class SketchGame : public PrefixGame {
public:
    SketchGame(const OperatorSet& operators, Index most_tokens, const Context& context);

    double reward(const State& state);

    /// The best formula, if any, with all its constants fitted to the sample, pruned and judged.
    [[nodiscard]] Trees best_trees() const;

private:
    const Context& context_;
    bool divides_;
    std::vector<Index> rows_ = context_.random.sample(kSketchRows, context_.rows.count());
    Matrix inputs_;
    TermLibrary library_;
    Expression term_;
    Array values_ = Array(length(rows_));
    std::optional<Expression> best_;
    double highest_ = -kInfinity;
};

}  // namespace cfr::mcts
