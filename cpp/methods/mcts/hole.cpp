#include "methods/mcts/hole.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr::mcts {
namespace {

constexpr Index kWinners = 2;
constexpr Index kMostInputs = 8;
constexpr std::int32_t kToBeDrawn = -1;  // As the `input` of a constant

/// A subtree with most of the variables, so that the functions around it can be grown anew.
Expression core_of(const Expression& expression, Random& random) {
    const double enough = 0.8 * real(expression.count(Op::Variable));
    std::vector<Index> roots;
    for (Index i = 0; i < expression.size(); ++i) {
        if (real(expression.subtree(i).count(Op::Variable)) >= enough) {
            roots.push_back(i);
        }
    }
    return expression.subtree(random.pick(roots));
}

std::vector<PrefixGame::Token> hole_tokens(const Hole& hole, const Context& context) {
    const std::vector<Index>& inputs = context.problem.inputs;
    OperatorSet wanted = hole.operators;
    if (context.language().is_affine()) {
        wanted.reset(
            static_cast<int>(Op::Sub));  // A fitted coefficient makes a difference of a sum.
    }
    std::vector<PrefixGame::Token> tokens = operator_tokens(context.language(), wanted);
    const Node drawn{Op::Constant, kToBeDrawn, 1.0};
    tokens.push_back({Op::Constant, {{drawn}}});
    for (const Index i : context.random.sample(kMostInputs, length(inputs))) {
        Expression leaf = Expression::variable(inputs[i]);
        leaf.nodes[0].fixed = true;  // Marks it as new
        tokens.push_back({Op::Variable, std::move(leaf)});
    }
    if (hole.use == Hole::Use::Replace &&
        hole.host.expression.nodes[hole.root].op != Op::Constant) {
        const Expression old = hole.host.expression.subtree(hole.root);
        tokens.push_back(
            {Op::Variable, context.random.chance(0.6) ? core_of(old, context.random) : old});
    }
    return tokens;
}

double root_mean_square(const Array& values) { return std::sqrt(values.square().mean()); }

}  // namespace

HoleGame::HoleGame(const Hole& hole, const Context& context)
    : PrefixGame(hole_tokens(hole, context), hole.most_tokens),
      hole_(hole),
      context_(context),
      screening_(context.on(context.problem.screening())),
      old_(hole.host.expression.subtree(hole.root)),
      old_size_(root_mean_square(values_of(old_, screening_))) {
    Tree host = hole.host;
    fit(host, kGlanceFit, screening_,
        host.variance > 1e-11 ? Precision::Projected : Precision::Full);
    host_estimate_ = host.estimate < kInfinity ? host.estimate : 0.0;
}

void HoleGame::draw_constants(Expression& part) const {
    Random& random = context_.random;
    const Scaling& scaling = context_.data().scaling;
    const bool affine = context_.language().is_affine();
    for (Index i = part.size() - 1; i >= 0; --i) {
        Node& node = part.nodes[i];
        if (node.op == Op::Constant && node.input == kToBeDrawn) {
            const double size = std::exp(random.uniform(-1.0, 2.0));
            node = {Op::Constant, 0, random.chance(0.3) ? -size : size};
        } else if (node.op == Op::Variable && std::exchange(node.fixed, false) && affine) {
            // An input in its own units, or in those of its spread, with or without an offset.
            const Index input = node.input;
            const bool odd_units = scaling.scale[input] > 30.0 || scaling.scale[input] < 0.03;
            if (random.chance(odd_units ? 0.9 : 0.3)) {
                const double slope = std::exp(random.uniform(-1.5, 2.0)) / scaling.scale[input];
                const double place =
                    context_.rows.table().full(random.below(context_.rows.count()), input);
                const Expression scaled = slope * Expression::variable(input);
                part = part.replaced(i, random.chance(0.4) ? scaled + -slope * place : scaled);
            }
        }
    }
}

Expression HoleGame::filled(Expression part) const {
    draw_constants(part);
    if (!context_.language().is_affine()) {
        const Op op = hole_.use == Hole::Use::Add ? Op::Add : Op::Mul;
        return hole_.host.expression.replaced(
            hole_.root, hole_.use == Hole::Use::Replace ? part : apply(op, old_, part));
    }
    if (hole_.use == Hole::Use::Multiply) {
        part = old_ * part;
    }
    // In scale with what it joins or replaces, so that the fit starts near the host's.
    const double share = hole_.use == Hole::Use::Add ? 0.03 : 1.0;
    const double scale = share * old_size_ / root_mean_square(values_of(part, screening_));
    const bool as_spelled = hole_.use != Hole::Use::Add && context_.random.chance(0.3);
    part = (std::isnormal(scale) && !as_spelled ? scale : 1.0) * part;
    const Expression whole = hole_.host.expression.replaced(
        hole_.root, hole_.use == Hole::Use::Add ? old_ + part : part);
    return whole + 1e-3 * context_.data().scaling.target_scale;
}

double HoleGame::reward(const State& state) {
    ++playouts_;
    // Far worse than the host is all the same.
    const double rows = real(screening_.rows.count());
    const double floor = -host_estimate_ / rows - 0.5;
    Expression part;
    spell(state, part);
    std::optional<Tree> tree = make_tree(filled(std::move(part)), context_);
    if (!tree || tree->expression.size() > hole_.most_nodes + 8) {
        return floor;
    }
    const auto [place, is_new] = rewards_.emplace(tree->shape, floor);
    if (!is_new) {
        return place->second;
    }
    tree->variance = std::max(hole_.host.variance, 1e-5);
    fit(*tree, kGlanceFit, screening_, Precision::Projected);
    if (tree->estimate < host_estimate_) {
        fit(*tree, kBriefFit, screening_, Precision::Projected);
    }
    place->second = std::max(floor, -tree->estimate / rows);
    if (tree->estimate < kInfinity) {
        const auto by_estimate = [](const Tree& a, const Tree& b) {
            return a.estimate < b.estimate;
        };
        best_.insert(std::upper_bound(best_.begin(), best_.end(), *tree, by_estimate),
                     std::move(*tree));
        best_.resize(std::min(length(best_), kWinners));
    }
    return place->second;
}

std::vector<Tree> HoleGame::winners() {
    // One that isn't near the host on the few rows isn't worth all of them.
    const double bar = host_estimate_ + 0.1 * real(screening_.rows.count());
    best_.erase(std::find_if(best_.begin(), best_.end(),
                             [&](const Tree& tree) { return tree.estimate > bar; }),
                best_.end());
    for (Tree& tree : best_) {
        fit(tree, kUsualFit, screening_);
        prune(tree, hole_.most_nodes, screening_);
        if (tree.estimate > host_estimate_ + 5.0) {
            continue;
        }
        fit(tree, kBriefFit, context_);
        prune(tree, hole_.most_nodes, context_);
        judge(tree, context_);
    }
    return std::move(best_);
}

}  // namespace cfr::mcts
