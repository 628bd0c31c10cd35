#include "methods/mcts/regrowing_search.hpp"

#include "methods/mcts/monte_carlo.hpp"
#include "methods/mcts/sketch.hpp"
#include "trees/restart.hpp"

namespace cfr::mcts {
namespace {

Hole cut_hole(const Tree& tree, Index idle, Index most_nodes, Random& random) {
    const Expression& expression = tree.expression;
    Hole hole{tree, expression.size() - 1, Hole::Use::Add, most_nodes};
    if (expression.size() > 1 && random.chance(kReplaceAllChance)) {
        hole.use = Hole::Use::Replace;
    } else if (expression.size() > 1 && !random.chance(kNewTermChance)) {
        hole.root = random.below(expression.size());
        const auto passed = std::upper_bound(kHoleUses.begin(), kHoleUses.end(), random.uniform());
        hole.use = static_cast<Hole::Use>(passed - kHoleUses.begin());
    }
    // Iterative deepening: the longer nothing short has helped, the more tokens are allowed.
    hole.most_tokens = kLeastTokens + random.below(kTokenChoices + idle / kTurnsPerToken);
    return hole;
}

/// Any smooth function can mimic any other, so a law shows sooner among only a few.
OperatorSet few_operators(const Bounds& shares, Random& random) {
    const double share = shares.draw(random);
    OperatorSet operators;
    for (const Operator& row : kOperators) {
        const bool basic =
            row.op == Op::Add || row.op == Op::Sub || row.op == Op::Mul || row.op == Op::Square;
        operators[static_cast<int>(row.op)] = basic || random.chance(share);
    }
    return operators;
}

/// Plays so many playouts at most, by the kind of search that the options name.
template <class Game>
void play(Game& game, Index playouts, const Options& options, const Context& context) {
    const auto stop = [&] { return game.playouts() >= playouts || context.budget.expired(); };
    if (options.nesting > 0) {
        for (std::vector<int> line; !stop(); line.clear()) {
            nested_search(game, {}, static_cast<int>(options.nesting), context.random, stop, line);
        }
        return;
    }

    GameTree<Game> tree(game, {}, {false, options.exploration, options.memory});
    while (!stop() && !tree.exhausted()) {
        tree.iterate(context.random);
    }
}

Trees sketch(const Options& options, const Context& context) {
    const OperatorSet operators = few_operators(kSketchOperatorShare, context.random);
    SketchGame game(operators, context.random.pick(kSketchTokens), context);
    play(game, kSketchPlayouts, options, context);
    return game.best_trees();
}

}  // namespace

RegrowingSearch::RegrowingSearch(const Problem& problem, const SearchOptions& search,
                                 const Options& options)
    : FreeFormSearch(problem, search), settings_(options) {
    for (Index i = 0; i < kPlayers * search.breadth; ++i) {
        players_.push_back({Random(search.seed, i)});
    }
    settings_.memory /= real(length(players_));
}

void RegrowingSearch::restart(Player& player) const {
    Random& random = player.random;
    player.most_nodes = draw_size_limit(problem().language(), random, kTightLimitChance);
    const bool afresh = random.chance(kAfreshChance);
    player.operators = afresh ? few_operators(kOperatorShare, random) : OperatorSet().set();
    player.tree =
        afresh ? front().entries().front().model : start_from(front(), player.most_nodes, random);
    player.idle = 0;
}

/// A start that is only a part of the whole may be off the front at once, so every other player
/// holds on to one. The trees of the starts follow the first.
void RegrowingSearch::begin_with(const Trees& trees) {
    const Index given = std::min(length(trees) - 1, kTreesPerStart * length(options().start));
    for (Index i = 0; given > 0 && i < length(players_); i += 2) {
        players_[i].tree = trees[given - (i / 2) % given];
        players_[i].most_nodes = problem().language().most_nodes;
        players_[i].operators.set();
    }
}

Trees RegrowingSearch::regrow(Player& player, Index allowance, const Context& context) const {
    Hole hole = cut_hole(player.tree, player.idle, player.most_nodes, player.random);
    hole.operators = player.operators;
    HoleGame game(hole, context);
    const Index most = kPlayoutsPerToken * hole.most_tokens *
                       std::max<Index>(1, settings_.nesting * settings_.nesting);
    play(game, std::min(allowance, most), settings_, context);
    player.playouts += game.playouts();
    ++player.idle;
    return game.best_trees();
}

void RegrowingSearch::take_turn(Player& player, Index allowance, const Budget& budget) const {
    const Context context{problem(), problem().sample(), player.random, player.effort, budget};
    // A sketch is for a law among its mimics, or for a first term where all short ones are useless.
    const double variance = front().chosen().model.variance;
    const bool sketches = (variance < kLawlikeVariance || variance > kBarrenVariance) &&
                          context.language().is_affine() && player.random.chance(kSketchChance);
    for (Tree& tree : sketches ? sketch(settings_, context) : regrow(player, allowance, context)) {
        if (is_wanted(tree)) {
            player.found.push_back(tree);
        }
        if (tree.score < player.tree.score && tree.expression.size() <= player.most_nodes) {
            player.idle = tree.score < player.tree.score - kProgress ? 0 : player.idle;
            player.tree = tree;
        }
    }
}

void RegrowingSearch::explore(const Budget& budget) {
    for (Player& player : players_) {
        if (player.most_nodes == 0 || player.idle >= kIdleTurns) {
            restart(player);
        }
        player.effort = {};
        player.playouts = 0;
        player.found.clear();
    }
    const Index left =
        settings_.iterations ? *settings_.iterations - playouts_ : std::numeric_limits<int>::max();
    const double grown = kStepGrowth * effort().work / real(length(players_));
    const double work = std::min(kWorkInStep, kFirstWork + grown);
    // All get equal work, so that the players with small trees get many more turns. The last turn
    // overruns that work, and by more the larger the tree.
    const auto size = [&](Index i) { return players_[i].tree.expression.size(); };
    parallel_for_by_cost(length(players_), options().threads, size, [&](Index i) {
        Player& player = players_[i];
        const Index allowance = (left + i) / length(players_);
        while (player.playouts < allowance && player.effort.work < work &&
               player.idle < kIdleTurns && !budget.expired()) {
            take_turn(player, allowance - player.playouts, budget);
        }
    });
    for (const Player& player : players_) {
        playouts_ += player.playouts;
        spend(player.effort);
        offer_all(player.found);
    }
}

void RegrowingSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.same_size(players_);
    archive(playouts_);
}

}  // namespace cfr::mcts
