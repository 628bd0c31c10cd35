#include "methods/mcts/prefix_game.hpp"

namespace cfr::mcts {

PrefixGame::PrefixGame(Tokens tokens, Index most_tokens)
    : tokens_(std::move(tokens)), most_tokens_(most_tokens) {
    for (int move = 0; move < length(tokens_); ++move) {
        arities_.push_back(arity(tokens_[move].nodes.front().op));
        for (int most = arities_.back(); most <= 2; ++most) {
            moves_[1 + most].push_back(move);
        }
    }
}

std::uint64_t PrefixGame::key(const State& state) const {
    Index position = 0;
    return key_from(state, position);
}

std::uint64_t PrefixGame::key_from(const State& state, Index& position) const {
    if (++position > length(state.tokens)) {
        return 0;
    }
    const int move = state.tokens[position - 1];
    std::array<std::uint64_t, 2> operands{};
    for (int i = 0; i < arities_[move]; ++i) {
        operands[i] = key_from(state, position);
    }
    const Op op = tokens_[move].nodes.front().op;
    if (position <= length(state.tokens) && (op == Op::Add || op == Op::Mul)) {  // It is finished.
        std::sort(operands.begin(), operands.end());
    }
    return mix(mix(mix(move + 1) ^ operands[0]) + operands[1]);
}

void PrefixGame::decode(const State& state, Expression& expression) const {
    CFR_DCHECK(state.open == 0);
    expression.nodes.clear();
    decode_from(state, 0, expression);
}

Index PrefixGame::decode_from(const State& state, Index position, Expression& expression) const {
    const int move = state.tokens[position++];
    for (int i = 0; i < arities_[move]; ++i) {
        position = decode_from(state, position, expression);
    }
    const std::vector<Node>& nodes = tokens_[move].nodes;
    expression.nodes.insert(expression.nodes.end(), nodes.begin(), nodes.end());
    return position;
}

Tokens operator_tokens(const Language& language, const OperatorSet& wanted) {
    Tokens tokens;
    for (const int operands : {2, 1}) {
        for (const Op op : language.with_arity(operands)) {
            if (wanted[static_cast<int>(op)]) {
                tokens.push_back({{Node{op}}});
            }
        }
    }
    return tokens;
}

}  // namespace cfr::mcts
