// The Monte Carlo searches on a game that has nothing to do with expressions: packing a knapsack.

#include <array>
#include <cstdio>
#include <random>

#include "methods/mcts/monte_carlo.hpp"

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

struct Dice {
    std::size_t below(std::size_t count) { return engine() % count; }
    std::mt19937 engine{1};  // NOLINT(*-random-generator-seed): a test must repeat
};

void search(const char* name, const cfr::mcts::TreeRules& rules, int iterations) {
    Knapsack game;
    Dice dice;
    cfr::mcts::GameTree<Knapsack> tree(game, {}, rules);
    for (int i = 0; i < iterations && !tree.exhausted(); ++i) {
        tree.iterate(dice);
    }
    std::printf("%s %d %d %.0f\n", name, game.best, game.playouts, tree.bytes());
}

}  // namespace

int main() {
    search("plain", {true, 0.2, 1e9}, 5'000);
    search("best", {false, 0.5, 1e9}, 600);
    search("exhaustive", {false, 0.5, 1e9}, 1'000'000);
    search("cramped", {false, 0.5, 20'000}, 20'000);

    Knapsack game;
    Dice dice;
    std::vector<int> line;
    cfr::mcts::nested_search(game, {}, 3, dice, [] { return false; }, line);
    Knapsack::State state;
    for (const int move : line) {
        Knapsack::play(state, move);
    }
    std::printf("nested %d %d 0\n", state.value, game.playouts);
}
