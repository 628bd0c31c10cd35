#pragma once

// These Monte Carlo searches play any game of one player, and know nothing of expressions.
// A game has:
//
//   State               a copyable type
//   moves(state)        the legal moves as a sorted vector of small integers; none at the end
//   play(state, move)   changes the state
//   key(state)          is equal for states that are as good as the same
//   reward(state)       of a finished game; it is finite, and the higher the better
//
// A random source has `below(count)`.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

namespace cfr::mcts {

template <class Game, class Random>
double play_out(Game& game, typename Game::State& state, Random& random,
                std::vector<int>* line = nullptr) {
    for (const auto* moves = &game.moves(state); !moves->empty(); moves = &game.moves(state)) {
        const int move = (*moves)[random.below(moves->size())];
        game.play(state, move);
        if (line != nullptr) {
            line->push_back(move);
        }
    }
    return game.reward(state);
}

struct TreeRules {
    /// Plain UCT backs up the mean of rewards in 0..1. Otherwise the best reward is backed up on
    /// the scale of those seen, equal states are shared, and a branch that is used up is left
    /// alone.
    bool plain = false;
    double exploration = 1.0;
    double most_bytes = 1e9;  ///< Past this the tree stops growing, but playouts go on.
};

template <class Game>
class GameTree {
public:
    using State = typename Game::State;

    GameTree(Game& game, State root, const TreeRules& rules)
        : game_(game), root_(std::move(root)), rules_(rules) {
        add_node(root_);
    }

    [[nodiscard]] bool exhausted() const { return nodes_.front().exhausted; }
    [[nodiscard]] double bytes() const {
        // A vector may hold twice what it uses, and an entry of a hash table takes about 48 bytes.
        const std::size_t used = edges_.size() * sizeof(Edge) + nodes_.size() * sizeof(Node);
        return static_cast<double>(2 * used + 48 * shared_.size());
    }

    /// Selects, expands, plays out and backs up.
    template <class Random>
    void iterate(Random& random) {
        state_ = root_;
        path_.clear();
        for (std::int32_t at = 0; at >= 0 && nodes_[at].count > 0;) {
            const std::int32_t chosen = select(nodes_[at], random);
            if (chosen < 0) {
                nodes_[at].exhausted = true;
                return;
            }
            path_.emplace_back(at, chosen);
            game_.play(state_, edges_[chosen].move);
            // A node is made on the second visit: most edges get only one.
            if (edges_[chosen].child < 0 && (edges_[chosen].visits > 0 || !rules_.plain) &&
                bytes() < rules_.most_bytes) {
                const std::int32_t child = add_node(state_);
                edges_[chosen].child = child;
            }
            at = edges_[chosen].visits > 0 ? edges_[chosen].child : -1;
        }
        back_up(play_out(game_, state_, random));
    }

    /// Only plain UCT can be saved, whose nodes make a tree.
    template <class Archive>
    void persist(Archive& archive) {
        archive(nodes_, edges_, highest_, mean_, playouts_);
        archive.require(!archive.loading() || follows_the_rules());
    }

private:
    static constexpr std::int64_t kPlayoutsForScale = 100;  // Arbitrary

    struct Edge {
        float value = 0.0F;
        float uncertainty = 0.0F;  ///< 1/sqrt(visits)
        std::int64_t visits = 0;
        std::int32_t child = -1;
        std::int32_t move = 0;

        template <class Archive>
        void persist(Archive& archive) {
            archive.within(value, 0.0F, 1.0F);
            archive.within(uncertainty, 0.0F, 1.0F);
            archive(visits, child, move);
        }
    };

    struct Node {
        std::int32_t first = 0;
        std::int32_t count = 0;
        std::int32_t tried = 0;
        std::int64_t visits = 0;
        bool exhausted = false;

        template <class Archive>
        void persist(Archive& archive) {
            archive(first, count, tried, visits);
            archive.require(first >= 0 && 0 <= tried && tried <= count && tried <= visits);
        }
    };

    /// Whether each node is reached once, and has the moves that its state allows.
    [[nodiscard]] bool follows_the_rules() const {
        std::vector<bool> reached(nodes_.size());
        std::vector<std::pair<std::size_t, State>> pending{{0, root_}};
        std::vector<int> moves;
        while (!pending.empty()) {
            const auto [at, state] = std::move(pending.back());
            pending.pop_back();
            if (at >= nodes_.size() || reached[at] ||
                static_cast<std::size_t>(nodes_[at].first) + nodes_[at].count > edges_.size()) {
                return false;
            }
            reached[at] = true;
            const auto first = edges_.begin() + nodes_[at].first;
            const auto last = first + nodes_[at].count;
            moves.clear();
            std::for_each(first, last, [&](const Edge& edge) { moves.push_back(edge.move); });
            std::sort(moves.begin(), moves.end());
            if (moves != game_.moves(state)) {
                return false;
            }
            for (auto edge = first; edge != last; ++edge) {
                if (edge->child >= 0) {
                    game_.play(pending.emplace_back(edge->child, state).second, edge->move);
                }
            }
        }
        return true;
    }

    std::int32_t add_node(const State& state) {
        const auto index = static_cast<std::int32_t>(nodes_.size());
        if (!rules_.plain) {
            if (const auto [place, is_new] = shared_.emplace(game_.key(state), index); !is_new) {
                return place->second;
            }
        }
        const auto& moves = game_.moves(state);
        const auto first = static_cast<std::int32_t>(edges_.size());
        const auto count = static_cast<std::int32_t>(moves.size());
        nodes_.push_back({first, count, 0, 0, count == 0 && !rules_.plain});
        for (const int move : moves) {
            edges_.push_back({0.0F, 0.0F, 0, -1, move});
        }
        return index;
    }

    /// Picks an untried edge, or else the one with the highest upper bound. -1 if all are used up.
    template <class Random>
    std::int32_t select(Node& node, Random& random) {
        if (node.tried < node.count) {
            const std::int32_t next = node.first + node.tried;
            std::swap(edges_[next], edges_[next + random.below(node.count - node.tried++)]);
            return next;
        }
        const double span = rules_.plain ? 1.0 : highest_ - mean_ + 1e-30;
        const auto bonus = static_cast<float>(rules_.exploration * span) *
                           std::sqrt(std::log(static_cast<float>(node.visits)));
        std::int32_t chosen = -1;
        float highest = -std::numeric_limits<float>::infinity();
        for (std::int32_t i = node.first; i < node.first + node.count; ++i) {
            const float bound = edges_[i].value + bonus * edges_[i].uncertainty;
            const bool better = bound > highest && (rules_.plain || !is_used_up(edges_[i]));
            chosen = better ? i : chosen;
            highest = better ? bound : highest;
        }
        return chosen;
    }

    [[nodiscard]] bool is_used_up(const Edge& edge) const {
        return edge.child >= 0 && nodes_[edge.child].exhausted;
    }

    void back_up(double reward) {
        highest_ = std::max(highest_, reward);
        // Later playouts crowd near the best, and would shrink the scale until nothing is explored.
        if (playouts_ < kPlayoutsForScale) {
            mean_ += (reward - mean_) / static_cast<double>(++playouts_);
        }
        for (auto step = path_.rbegin(); step != path_.rend(); ++step) {
            Node& node = nodes_[step->first];
            Edge& edge = edges_[step->second];
            const auto value = static_cast<float>(reward);
            const auto visits = static_cast<float>(++edge.visits);
            const float mean = edge.value + (value - edge.value) / visits;
            edge.value = rules_.plain || edge.visits == 1 ? mean : std::max(edge.value, value);
            edge.uncertainty = 1.0F / std::sqrt(visits);
            ++node.visits;
            if (!rules_.plain && node.tried == node.count) {
                const auto first = edges_.begin() + node.first;
                node.exhausted = std::all_of(first, first + node.count,
                                             [&](const Edge& each) { return is_used_up(each); });
            }
        }
    }

    Game& game_;
    State root_;
    State state_ = root_;
    TreeRules rules_;
    std::vector<Node> nodes_;
    std::vector<Edge> edges_;
    std::unordered_map<std::uint64_t, std::int32_t> shared_;
    std::vector<std::pair<std::int32_t, std::int32_t>> path_;
    double highest_ = -std::numeric_limits<double>::infinity();
    double mean_ = 0.0;
    std::int64_t playouts_ = 0;
};

/// Cazenave's nested Monte Carlo search: at each turn every move gets a search of the level below,
/// and the best line so far is followed. Returns the best reward, and appends its moves to `line`.
template <class Game, class Random, class Stop>
double nested_search(Game& game, typename Game::State state, int level, Random& random,
                     const Stop& stop, std::vector<int>& line) {
    if (level == 0 || game.moves(state).empty()) {
        return play_out(game, state, random, &line);
    }
    double highest = -std::numeric_limits<double>::infinity();
    std::vector<int> best;
    for (std::size_t turn = 0; !game.moves(state).empty(); ++turn) {
        const auto moves = game.moves(state);
        for (const int move : moves) {
            if (stop() && !best.empty()) {
                break;
            }
            std::vector<int> trial(best.begin(), best.begin() + turn);
            trial.push_back(move);
            typename Game::State next = state;
            game.play(next, move);
            const double reward =
                nested_search(game, std::move(next), level - 1, random, stop, trial);
            if (reward > highest) {
                highest = reward;
                best = std::move(trial);
            }
        }
        game.play(state, best[turn]);
    }
    line.insert(line.end(), best.begin(), best.end());
    return highest;
}

}  // namespace cfr::mcts
