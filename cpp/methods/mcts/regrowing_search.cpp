#include "methods/mcts/regrowing_search.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "methods/mcts/monte_carlo.hpp"
#include "methods/mcts/sketch.hpp"
#include "trees/restart.hpp"

namespace cfr::mcts {
namespace {

constexpr Index kPlayers = 8;
constexpr Index kIdleTurns = 25;  // After which a player starts again
constexpr Index kPlayoutsPerToken = 12;
constexpr Index kSketchPlayouts = 3'000;
constexpr double kSketchChance = 0.2;
constexpr double kBarrenVariance = 0.9;
constexpr double kWorkInStep = 6e6;  // For each player

Hole cut_hole(const Tree& tree, Index idle, Index most_nodes, Random& random) {
    const Expression& expression = tree.expression;
    Hole hole{tree, expression.size() - 1, Hole::Use::Add};
    if (expression.size() > 1 && random.chance(0.1)) {
        hole.use = Hole::Use::Replace;
    } else if (expression.size() > 1 && !random.chance(0.25)) {
        hole.root = random.below(expression.size());
        const double draw = random.uniform();
        hole.use =
            draw < 0.5 ? Hole::Use::Replace : (draw < 0.8 ? Hole::Use::Add : Hole::Use::Multiply);
    }
    // Iterative deepening: the longer nothing short has helped, the more tokens are allowed.
    hole.most_tokens = 3 + random.below(3 + idle / 8);
    hole.most_nodes = most_nodes;
    return hole;
}

/// Any smooth function can mimic any other, so a law shows sooner among only a few.
OperatorSet few_operators(double least_share, Random& random) {
    const double share = random.uniform(least_share, least_share + 0.4);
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

}  // namespace

RegrowingSearch::RegrowingSearch(const Problem& problem, const SearchOptions& search,
                                 const Options& options)
    : TreeSearch(problem, search), settings_(options) {
    for (Index i = 0; i < kPlayers * search.breadth; ++i) {
        players_.push_back({Random(search.seed, i)});
    }
    settings_.memory /= real(length(players_));
}

double RegrowingSearch::share_done() const {
    return settings_.iterations ? real(playouts_) / real(*settings_.iterations) : 0.0;
}

void RegrowingSearch::restart(Player& player) const {
    Random& random = player.random;
    player.most_nodes = draw_size_limit(problem().language(), random, 0.7);
    const bool afresh = random.chance(0.6);
    player.operators = afresh ? few_operators(0.0, random) : OperatorSet().set();
    player.tree =
        afresh ? front().entries().front().model : start_from(front(), player.most_nodes, random);
    player.idle = 0;
}

std::vector<Tree> RegrowingSearch::regrow(Player& player, Index allowance,
                                          const Context& context) const {
    Hole hole = cut_hole(player.tree, player.idle, player.most_nodes, player.random);
    hole.operators = player.operators;
    HoleGame game(hole, context);
    const Index most = kPlayoutsPerToken * hole.most_tokens *
                       std::max<Index>(1, settings_.nesting * settings_.nesting);
    play(game, std::min(allowance, most), settings_, context);
    player.playouts += game.playouts();
    ++player.idle;
    return game.winners();
}

std::vector<Tree> RegrowingSearch::sketch(const Context& context) const {
    const OperatorSet operators = few_operators(0.35, context.random);
    SketchGame game(operators, 5 + context.random.below(3), context);
    play(game, kSketchPlayouts, settings_, context);
    return game.winners();
}

void RegrowingSearch::take_turn(Player& player, Index allowance, const Budget& budget) const {
    const Context context{problem(), problem().sample(), player.random, player.effort, budget};
    // A sketch is for a law among its mimics, or for a first term where all short ones are useless.
    const double variance = front().chosen().model.variance;
    const bool sketches = (variance < kLawlikeVariance || variance > kBarrenVariance) &&
                          context.language().is_affine() && player.random.chance(kSketchChance);
    for (const Tree& tree : sketches ? sketch(context) : regrow(player, allowance, context)) {
        if (is_wanted(tree)) {
            player.found.push_back(tree);
        }
        if (tree.score < player.tree.score && tree.expression.size() <= player.most_nodes) {
            player.idle = tree.score < player.tree.score - 1.0 ? 0 : player.idle;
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
    // Short steps at first, since a portfolio may have only a little work to give.
    const double work = std::min(kWorkInStep, 1e5 + 0.3 * effort().work / real(length(players_)));
    // Equal work, so that the players with small trees get many more turns.
    // The last turn overruns that work, and by more the larger the tree.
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
