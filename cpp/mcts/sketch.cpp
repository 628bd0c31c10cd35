#include "mcts/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "expression/interpreter.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr::mcts {
namespace {

constexpr Index kSketchRows = 24;
constexpr Index kSketchInputs = 4;
constexpr Index kLargestPartner = 4;

std::vector<Spelling::Token> sketch_tokens(const OperatorSet& operators, const Bench& bench) {
    const TreeTask& task = bench.task;
    std::vector<Spelling::Token> tokens = operator_tokens(bench.language(), operators);
    tokens.push_back({Op::Constant, Expression::constant(1.0)});
    for (const Index i : bench.random.sample(kSketchInputs, length(task.inputs))) {
        tokens.push_back({Op::Variable, Expression::variable(task.inputs[i])});
    }
    return tokens;
}

}  // namespace

SketchGame::SketchGame(const OperatorSet& operators, Index most_tokens, const Bench& bench)
    : Spelling(sketch_tokens(operators, bench), most_tokens),
      bench_(bench),
      divides_(bench.language().has(Op::Div) && operators[static_cast<int>(Op::Div)]),
      rows_(bench.random.sample(kSketchRows, bench.rows.count())),
      inputs_(bench.rows.inputs()(rows_, Eigen::placeholders::all)),
      partners_(bench.rows.objective.target()(rows_),
                bench.rows.objective.root_weight()(rows_).square()),
      values_(length(rows_)) {}

double SketchGame::reward(const State& state) {
    ++playouts_;
    spell(state, term_);
    bench_.effort.work += 300.0 + 4.0 * real(partners_.count());
    Partners::Match match;
    if (bench_.language().allows_but_for_size(term_)) {
        evaluate(term_, view_of(inputs_), values_.data());
        match = partners_.best_match(values_);
    }
    const double reward = -std::log(match.misfit * Partners::price(term_.size()));
    if (match.misfit < 1.0 && reward > highest_) {
        highest_ = reward;
        best_ = partners_.joined(term_, match);
    }
    if (match.misfit < 1.0 && term_.size() <= kLargestPartner) {
        partners_.keep(term_, values_);
        if (divides_) {
            partners_.keep(apply(Op::Div, Expression::constant(1.0), term_), values_.inverse());
        }
    }
    return reward;
}

std::vector<Tree> SketchGame::winners() const {
    std::optional<Tree> tree = best_ ? adopted(weighed(*best_, bench_), bench_) : std::nullopt;
    return tree ? std::vector{std::move(*tree)} : std::vector<Tree>{};
}

}  // namespace cfr::mcts
