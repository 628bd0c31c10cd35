#include "methods/mcts/sketch.hpp"

#include "eval/interpreter.hpp"
#include "trees/pruning.hpp"

namespace cfr::mcts {
namespace {

Tokens sketch_tokens(const OperatorSet& operators, const Context& context) {
    Tokens tokens = operator_tokens(context.language(), operators);
    tokens.push_back(Expression::constant(1.0));
    for (const Index input : sample_of(context.problem.inputs, kSketchInputs, context.random)) {
        tokens.push_back(Expression::variable(input));
    }
    return tokens;
}

}  // namespace

SketchGame::SketchGame(const OperatorSet& operators, Index most_tokens, const Context& context)
    : PrefixGame(sketch_tokens(operators, context), most_tokens),
      context_(context),
      divides_(context.language().has(Op::Div) && operators[static_cast<int>(Op::Div)]),
      inputs_(context.rows.table().full(rows_, Eigen::seqN(0, context.data().inputs.cols()))),
      library_(context.loss().response().target(rows_),
               context.loss().response().root_weight(rows_).square()) {}

double SketchGame::reward(const State& state) {
    ++playouts_;
    decode(state, term_);
    context_.effort.spend(300.0 + 4.0 * real(library_.count()));
    TermLibrary::Match match;
    if (context_.language().allows_but_for_size(term_)) {
        evaluate(term_, view_of(inputs_), values_.data());
        match = library_.best_match(values_);
    }
    const double reward = -std::log(match.misfit * TermLibrary::price(term_.size()));
    if (match.misfit < 1.0 && reward > highest_) {
        highest_ = reward;
        best_ = library_.joined(term_, match);
    }
    if (match.misfit < 1.0 && term_.size() <= kLargestKeptTerm) {
        library_.keep(term_, values_);
        if (divides_) {
            library_.keep(apply(Op::Div, Expression::constant(1.0), term_), values_.inverse());
        }
    }
    return reward;
}

Trees SketchGame::best_trees() const {
    std::optional<Tree> tree =
        best_ ? fitted_and_judged(with_fitted_weights(*best_, context_), context_) : std::nullopt;
    return tree ? std::vector{std::move(*tree)} : Trees{};
}

}  // namespace cfr::mcts
