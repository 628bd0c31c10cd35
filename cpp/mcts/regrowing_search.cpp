#include "mcts/regrowing_search.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "mcts/monte_carlo.hpp"
#include "trees/restart.hpp"

namespace cfr::mcts {
namespace {

constexpr Index kPlayers = 8;
constexpr Index kIdleTurns = 25;  // After which a player starts again
constexpr Index kPlayoutsPerToken = 12;
constexpr double kWorkInStep = 3e6;  // For each player

Hole cut_hole(const Tree& tree, Index idle, Index most_nodes, Random& random) {
    const Expression& expression = tree.expression;
    Hole hole{tree, expression.size() - 1, Hole::Use::Add};
    if (expression.size() > 1 && !random.chance(0.25)) {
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

}  // namespace

RegrowingSearch::RegrowingSearch(const Data& data, const Options& options)
    : TreeSearch(data, options.trees), options_(options) {
    for (Index i = 0; i < kPlayers * options.trees.breadth; ++i) {
        players_.push_back({Random(options.trees.seed, i)});
    }
}

double RegrowingSearch::share_done() const {
    return options_.iterations ? real(playouts_) / real(*options_.iterations) : 0.0;
}

void RegrowingSearch::restart(Player& player) const {
    Random& random = player.random;
    player.most_nodes = draw_size_limit(options_.trees.language, random, 0.7);
    player.operators.set();
    if (!random.chance(0.6)) {
        player.tree = start_from(front(), player.most_nodes, random);
    } else {
        // Any smooth function can mimic any other, so a law shows sooner among only a few.
        const double share = random.uniform(0.0, 0.4);
        for (const Operator& row : kOperators) {
            const bool basic =
                row.op == Op::Add || row.op == Op::Sub || row.op == Op::Mul || row.op == Op::Square;
            player.operators[static_cast<int>(row.op)] = basic || random.chance(share);
        }
        player.tree = front().entries().front().model;
    }
    player.idle = 0;
}

void RegrowingSearch::take_turn(Player& player, Index allowance, const Budget& budget) const {
    const Bench bench{task(), task().sample, player.random, player.effort, budget};
    Hole hole = cut_hole(player.tree, player.idle, player.most_nodes, player.random);
    hole.operators = player.operators;
    HoleGame game(hole, bench);
    const Index most =
        std::min<Index>(allowance, kPlayoutsPerToken * hole.most_tokens *
                                       std::max<Index>(1, options_.nesting * options_.nesting));
    const auto stop = [&] { return game.playouts() >= most || budget.expired(); };
    if (options_.nesting > 0) {
        for (std::vector<int> line; !stop(); line.clear()) {
            nested_search(game, {}, static_cast<int>(options_.nesting), player.random, stop, line);
        }
    } else {
        GameTree<HoleGame> tree(
            game, {}, {false, options_.exploration, options_.memory / real(length(players_))});
        while (!stop() && !tree.exhausted()) {
            tree.iterate(player.random);
        }
    }
    player.playouts += game.playouts();
    ++player.idle;
    for (const Tree& tree : game.winners()) {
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
        options_.iterations ? *options_.iterations - playouts_ : std::numeric_limits<int>::max();
    // Short steps at first, since a portfolio may have only a little work to give.
    const double work = std::min(kWorkInStep, 1e5 + 0.3 * effort().work / real(length(players_)));
    // Equal work, so that the players with small trees get many more turns.
    parallel_for(length(players_), options_.trees.threads, [&](Index i) {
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
        std::for_each(player.found.begin(), player.found.end(),
                      [&](const Tree& tree) { offer(tree); });
    }
}

void RegrowingSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive(players_, playouts_);
}

}  // namespace cfr::mcts
