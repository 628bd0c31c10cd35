#include "methods/mcts/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "eval/interpreter.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr::mcts {
namespace {

constexpr Index kSketchRows = 24;
constexpr Index kSketchInputs = 4;
constexpr Index kLargestKeptTerm = 4;

std::vector<PrefixGame::Token> sketch_tokens(const OperatorSet& operators, const Context& context) {
    const std::vector<Index>& inputs = context.problem.inputs;
    std::vector<PrefixGame::Token> tokens = operator_tokens(context.language(), operators);
    tokens.push_back({Op::Constant, Expression::constant(1.0)});
    for (const Index i : context.random.sample(kSketchInputs, length(inputs))) {
        tokens.push_back({Op::Variable, Expression::variable(inputs[i])});
    }
    return tokens;
}

}  // namespace

SketchGame::SketchGame(const OperatorSet& operators, Index most_tokens, const Context& context)
    : PrefixGame(sketch_tokens(operators, context), most_tokens),
      context_(context),
      divides_(context.language().has(Op::Div) && operators[static_cast<int>(Op::Div)]),
      rows_(context.random.sample(kSketchRows, context.rows.count())),
      inputs_(context.rows.table().full(rows_, Eigen::seqN(0, context.data().inputs.cols()))),
      library_(context.loss().response().target(rows_),
               context.loss().response().root_weight(rows_).square()),
      values_(length(rows_)) {}

double SketchGame::reward(const State& state) {
    ++playouts_;
    spell(state, term_);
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

std::vector<Tree> SketchGame::winners() const {
    std::optional<Tree> tree =
        best_ ? fitted_and_judged(with_fitted_weights(*best_, context_), context_) : std::nullopt;
    return tree ? std::vector{std::move(*tree)} : std::vector<Tree>{};
}

}  // namespace cfr::mcts
