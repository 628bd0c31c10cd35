#pragma once

// In the expression game a move writes the next token in prefix order, and the game is over when
// the tokens make a tree. What that tree is worth is left to a subclass.

#include "methods/mcts/tuning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr::mcts {

using Trees = std::vector<Tree>;

/// A token is the single node of an operator, or a whole expression that counts as a leaf.
using Tokens = std::vector<Expression>;

class PrefixGame {
public:
    struct State {
        std::vector<std::int16_t> tokens;
        Index open = 1;  ///< Operands that are still to come
    };

    PrefixGame(Tokens tokens, Index most_tokens);

    [[nodiscard]] const std::vector<int>& moves(const State& state) const {
        const Index spare = most_tokens_ - length(state.tokens) - state.open;
        CFR_DCHECK(spare >= 0 && state.open >= 0);
        return state.open == 0 ? moves_[0] : moves_[1 + std::min<Index>(spare, 2)];
    }

    void play(State& state, int move) const {
        state.tokens.push_back(static_cast<std::int16_t>(move));
        state.open += arities_[move] - 1;
    }

    /// It is the same for states that differ only in the order of finished sums and products.
    [[nodiscard]] std::uint64_t key(const State& state) const;

    /// Writes the finished state's tree over `expression`.
    void decode(const State& state, Expression& expression) const;

    /// A subclass counts the games that it has rewarded.
    [[nodiscard]] Index playouts() const { return playouts_; }

protected:
    Index playouts_ = 0;

private:
    Index decode_from(const State& state, Index position, Expression& expression) const;
    std::uint64_t key_from(const State& state, Index& position) const;

    Tokens tokens_;
    std::vector<int> arities_;
    Index most_tokens_;
    std::array<std::vector<int>, 4> moves_;  ///< None, then those of at most 0, 1 and 2 operands
};

/// Makes a token for each of the language's operators that is `wanted`.
Tokens operator_tokens(const Language& language, const OperatorSet& wanted);

}  // namespace cfr::mcts
