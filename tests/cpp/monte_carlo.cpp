// These tests have the Monte Carlo searches pack a knapsack, which has nothing to do with formulas.

#include "methods/mcts/monte_carlo.hpp"

#include <array>

#include "kit.hpp"

namespace cfr::test {
namespace {

constexpr std::array<int, 14> kWeights{23, 31, 29, 44, 53, 38, 63, 85, 89, 82, 12, 7, 41, 19};
constexpr std::array<int, 14> kValues{92, 57, 49, 68, 60, 43, 67, 84, 87, 72, 30, 11, 77, 20};
constexpr int kCapacity = 200;

struct Knapsack {
    struct State {
        std::size_t item = 0;
        int weight = 0;
        int value = 0;
    };

    [[nodiscard]] const std::vector<int>& moves(const State& state) const {
        if (state.item == kWeights.size()) {
            return choices[0];
        }
        return choices[state.weight + kWeights[state.item] <= kCapacity ? 2 : 1];
    }
    static void play(State& state, int take) {
        state = {state.item + 1, state.weight + take * kWeights[state.item],
                 state.value + take * kValues[state.item]};
    }
    static std::uint64_t key(const State& state) {
        return (state.item * 1'000 + state.weight) * 1'000 + state.value;
    }
    double reward(const State& state) {
        ++playouts;
        best = std::max(best, state.value);
        return state.value / 500.0;
    }

    std::array<std::vector<int>, 3> choices{{{}, {0}, {0, 1}}};
    int playouts = 0;
    int best = 0;
};

/// The values of all packings that fit, from the least.
std::vector<int> all_packings() {
    std::vector<int> values;
    for (unsigned taken = 0; taken < 1U << kWeights.size(); ++taken) {
        int weight = 0;
        int value = 0;
        for (unsigned item = 0; item < kWeights.size(); ++item) {
            if ((taken >> item & 1U) != 0) {
                weight += kWeights[item];
                value += kValues[item];
            }
        }
        if (weight <= kCapacity) {
            values.push_back(value);
        }
    }
    std::sort(values.begin(), values.end());
    return values;
}

struct Outcome {
    int best;
    int playouts;
    double bytes;
};

Outcome grow_tree(const mcts::TreeRules& rules, int iterations) {
    Knapsack game;
    Random random(1, 0);
    mcts::GameTree<Knapsack> tree(game, {}, rules);
    for (int i = 0; i < iterations && !tree.exhausted(); ++i) {
        tree.iterate(random);
    }
    return {game.best, game.playouts, tree.bytes()};
}

TEST_CASE("monte carlo: plain UCT finds the best packing") {
    CHECK(grow_tree({true, 0.2, 1e9}, 5'000).best == all_packings().back());
}

TEST_CASE("monte carlo: backing up the best reward soon finds a good one, and at last the best") {
    const std::vector<int> values = all_packings();
    CHECK(grow_tree({false, 0.5, 1e9}, 600).best > values[values.size() * 99 / 100]);

    const Outcome exhaustive = grow_tree({false, 0.5, 1e9}, 1'000'000);
    CHECK(exhaustive.best == values.back());
    CHECK(exhaustive.playouts < 5 * length(values));  // Used-up branches are left alone.
    CHECK(exhaustive.bytes > 20'500);
}

TEST_CASE("monte carlo: a tree at its memory limit plays on") {
    const std::vector<int> values = all_packings();
    const Outcome cramped = grow_tree({false, 0.5, 20'000}, 20'000);
    CHECK(cramped.best > values[values.size() * 99 / 100]);
    CHECK(cramped.playouts == 20'000);
    CHECK(cramped.bytes < 20'500);
}

TEST_CASE("monte carlo: nested search returns the moves to the best packing") {
    Knapsack game;
    Random random(1, 0);
    std::vector<int> line;
    mcts::nested_search(game, {}, 3, random, [] { return false; }, line);
    Knapsack::State state;
    for (const int move : line) {
        Knapsack::play(state, move);
    }
    CHECK(state.value == all_packings().back());
}

}  // namespace
}  // namespace cfr::test
