#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "expression/language.hpp"

namespace cfr::mcts {

/// The rules of the expression game: a move writes the next token in prefix order, and the game is
/// over when the tokens make a tree. What that tree is worth is left to a subclass.
class PrefixGame {
public:
    /// An operator, or a leaf that stands for any expression.
    struct Token {
        Op op;
        Expression leaf;
    };

    struct State {
        std::vector<std::int16_t> tokens;
        Index open = 1;  ///< Operands that are still to come
    };

    PrefixGame(std::vector<Token> tokens, Index most_tokens);

    [[nodiscard]] const std::vector<int>& moves(const State& state) const {
        const Index spare = most_tokens_ - length(state.tokens) - state.open;
        return state.open == 0 ? moves_[0] : moves_[1 + std::min<Index>(spare, 2)];
    }

    void play(State& state, int move) const {
        state.tokens.push_back(static_cast<std::int16_t>(move));
        state.open += arities_[move] - 1;
    }

    /// The same for states that differ only in the order of finished sums and products.
    [[nodiscard]] std::uint64_t key(const State& state) const;

    /// Writes the finished state's tree over `expression`.
    void spell(const State& state, Expression& expression) const;

private:
    std::size_t spell_from(const State& state, std::size_t position, Expression& expression) const;
    std::uint64_t key_from(const State& state, std::size_t& position, bool& finished) const;

    std::vector<Token> tokens_;
    std::vector<int> arities_;
    Index most_tokens_;
    std::array<std::vector<int>, 4> moves_;  ///< None, then those of at most 0, 1 and 2 operands
};

/// A token for each of the language's operators that is `wanted`.
std::vector<PrefixGame::Token> operator_tokens(const Language& language, const OperatorSet& wanted);

}  // namespace cfr::mcts
