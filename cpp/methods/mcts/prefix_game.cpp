#include "methods/mcts/prefix_game.hpp"

#include <utility>

#include "core/random.hpp"

namespace cfr::mcts {

PrefixGame::PrefixGame(std::vector<Token> tokens, Index most_tokens)
    : tokens_(std::move(tokens)), most_tokens_(most_tokens) {
    for (int move = 0; move < length(tokens_); ++move) {
        arities_.push_back(arity(tokens_[move].op));
        for (int most = arities_.back(); most <= 2; ++most) {
            moves_[1 + most].push_back(move);
        }
    }
}

std::uint64_t PrefixGame::key(const State& state) const {
    std::size_t position = 0;
    bool finished = true;
    return key_from(state, position, finished);
}

std::uint64_t PrefixGame::key_from(const State& state, std::size_t& position,
                                   bool& finished) const {
    if (position == state.tokens.size()) {
        finished = false;
        return 0;
    }
    const int move = state.tokens[position++];
    std::array<std::uint64_t, 2> operands{};
    for (int i = 0; i < arities_[move]; ++i) {
        operands[i] = key_from(state, position, finished);
    }
    if (finished && (tokens_[move].op == Op::Add || tokens_[move].op == Op::Mul)) {
        std::sort(operands.begin(), operands.end());
    }
    return mix(mix(mix(move + 1) ^ operands[0]) + operands[1]);
}

void PrefixGame::spell(const State& state, Expression& expression) const {
    expression.nodes.clear();
    spell_from(state, 0, expression);
}

std::size_t PrefixGame::spell_from(const State& state, std::size_t position,
                                   Expression& expression) const {
    const Token& token = tokens_[state.tokens[position++]];
    for (int i = 0; i < arity(token.op); ++i) {
        position = spell_from(state, position, expression);
    }
    if (arity(token.op) > 0) {
        expression.nodes.push_back({token.op});
    } else {
        expression.nodes.insert(expression.nodes.end(), token.leaf.nodes.begin(),
                                token.leaf.nodes.end());
    }
    return position;
}

std::vector<PrefixGame::Token> operator_tokens(const Language& language,
                                               const OperatorSet& wanted) {
    std::vector<PrefixGame::Token> tokens;
    for (const int operands : {2, 1}) {
        for (const Op op : language.with_arity(operands)) {
            if (wanted[static_cast<int>(op)]) {
                tokens.push_back({op, {}});
            }
        }
    }
    return tokens;
}

}  // namespace cfr::mcts
