#include "methods/mcts/hole.hpp"

#include "trees/pruning.hpp"

namespace cfr::mcts {
namespace {

constexpr std::int32_t kToBeDrawn = -1;  // As the `input` of a constant

using Use = Hole::Use;

/// Draws a subtree with most of the variables, so that the functions around it can be grown anew.
Expression core_of(const Expression& expression, Random& random) {
    const double enough = kCoreShare * real(expression.count(Op::Variable));
    std::vector<Index> roots;
    for (Index i = 0; i < expression.size(); ++i) {
        if (real(expression.subtree(i).count(Op::Variable)) >= enough) {
            roots.push_back(i);
        }
    }
    return expression.subtree(random.pick(roots));
}

Tokens hole_tokens(const Hole& hole, const Context& context) {
    OperatorSet wanted = hole.operators;
    if (context.language().is_affine()) {
        // A fitted coefficient makes a difference of a sum.
        wanted.reset(static_cast<int>(Op::Sub));
    }
    Tokens tokens = operator_tokens(context.language(), wanted);
    tokens.push_back({{Node{Op::Constant, kToBeDrawn, 1.0}}});
    for (const Index input : sample_of(context.problem.inputs, kMostInputs, context.random)) {
        tokens.push_back(Expression::variable(input));
        tokens.back().nodes[0].fixed = true;  // This marks it as new.
    }
    const Expression old = hole.host.expression.subtree(hole.root);
    if (hole.use == Use::Replace && old.nodes.back().op != Op::Constant) {
        tokens.push_back(context.random.chance(kCoreChance) ? core_of(old, context.random) : old);
    }
    return tokens;
}

double root_mean_square(const Array& values) { return std::sqrt(values.square().mean()); }

}  // namespace

HoleGame::HoleGame(const Hole& hole, const Context& context)
    : PrefixGame(hole_tokens(hole, context), hole.most_tokens),
      hole_(hole),
      context_(context),
      old_size_(root_mean_square(values_of(old_, screening_))) {
    Tree host = hole.host;
    const bool is_close = !(host.variance > kCloseVariance);
    fit(host, kGlanceFit, screening_, is_close ? Precision::Full : Precision::Projected);
    host_estimate_ = host.estimate < kInfinity ? host.estimate : 0.0;
}

void HoleGame::draw_constants(Expression& part) const {
    Random& random = context_.random;
    const Scaling& scaling = context_.data().scaling;
    const bool affine = context_.language().is_affine();
    for (Index i = part.size() - 1; i >= 0; --i) {
        Node& node = part.nodes[i];
        if (node.op == Op::Constant && node.input == kToBeDrawn) {
            const double size = std::exp(kLogConstant.draw(random));
            node = {Op::Constant, 0, random.chance(kNegativeChance) ? -size : size};
        } else if (node.op == Op::Variable && std::exchange(node.fixed, false) && affine) {
            // An input stands in its own units or in those of its spread, perhaps with an offset.
            const Index input = node.input;
            const double scale = scaling.scale[input];
            const bool is_plain = kPlainUnits.clamp(scale) == scale;
            if (random.chance(is_plain ? kRescaleChance : kOddRescaleChance)) {
                const double slope = std::exp(kLogSlope.draw(random)) / scale;
                const double place =
                    context_.rows.table().full(random.below(context_.rows.count()), input);
                const Expression scaled = slope * Expression::variable(input);
                part = part.replaced(
                    i, random.chance(kShiftChance) ? scaled + -slope * place : scaled);
            }
        }
    }
}

Expression HoleGame::filled(Expression part) const {
    draw_constants(part);
    const Expression& host = hole_.host.expression;
    if (!context_.language().is_affine()) {
        const Op op = hole_.use == Use::Add ? Op::Add : Op::Mul;
        return host.replaced(hole_.root, hole_.use == Use::Replace ? part : apply(op, old_, part));
    }
    if (hole_.use == Use::Multiply) {
        part = old_ * part;
    }
    // The part is scaled to what it joins or replaces, so that the fit starts near the host's.
    const double share = hole_.use == Use::Add ? kAddedShare : 1.0;
    const double scale = share * old_size_ / root_mean_square(values_of(part, screening_));
    const bool unscaled = hole_.use != Use::Add && context_.random.chance(kUnscaledChance);
    part = (std::isnormal(scale) && !unscaled ? scale : 1.0) * part;
    const Expression whole = host.replaced(hole_.root, hole_.use == Use::Add ? old_ + part : part);
    return whole + kFirstIntercept * context_.data().scaling.target_scale;
}

double HoleGame::reward(const State& state) {
    ++playouts_;
    const double rows = real(screening_.rows.count());
    const double floor = -host_estimate_ / rows - kRewardFloor;
    Expression part;
    decode(state, part);
    std::optional<Tree> tree = make_tree(filled(std::move(part)), context_);
    if (!tree || tree->expression.size() > hole_.most_nodes + kPrunableNodes) {
        return floor;
    }
    const auto [place, is_new] = rewards_.emplace(tree->shape, floor);
    if (!is_new) {
        return place->second;
    }
    tree->variance = std::max(hole_.host.variance, kLeastFirstVariance);
    fit(*tree, kGlanceFit, screening_, Precision::Projected);
    if (tree->estimate < host_estimate_) {
        fit(*tree, kBriefFit, screening_, Precision::Projected);
    }
    place->second = std::max(floor, -tree->estimate / rows);
    if (tree->estimate < kInfinity) {
        const auto is_worse = [&](const Tree& other) { return tree->estimate < other.estimate; };
        const auto after = std::find_if(best_.begin(), best_.end(), is_worse);
        best_.insert(after, std::move(*tree));
        best_.resize(std::min(length(best_), kKeptTrees));
    }
    return place->second;
}

Trees HoleGame::best_trees() {
    // One that isn't near the host on the few rows isn't worth all of them.
    const double bar = host_estimate_ + kWorthPruning * real(screening_.rows.count());
    const auto is_far = [&](const Tree& tree) { return tree.estimate > bar; };
    best_.erase(std::find_if(best_.begin(), best_.end(), is_far), best_.end());
    for (Tree& tree : best_) {
        fit(tree, kUsualFit, screening_);
        prune(tree, hole_.most_nodes, screening_);
        if (tree.estimate > host_estimate_ + kWorthJudging) {
            continue;
        }
        fit(tree, kBriefFit, context_);
        prune(tree, hole_.most_nodes, context_);
        judge(tree, context_);
    }
    return std::move(best_);
}

}  // namespace cfr::mcts
