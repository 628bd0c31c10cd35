#include "methods/mcts/classic_search.hpp"

#include <algorithm>
#include <cmath>

#include "methods/mcts/monte_carlo.hpp"
#include "methods/mcts/prefix_game.hpp"
#include "trees/tree_fit.hpp"

namespace cfr::mcts {
namespace {

constexpr Index kPlayoutsInStep = 500;
constexpr double kPlayoutWork = 300.0;
constexpr std::size_t kRememberedRewards = 65'536;

std::vector<PrefixGame::Token> classic_tokens(const Problem& problem) {
    std::vector<PrefixGame::Token> tokens =
        operator_tokens(problem.language(), OperatorSet().set());
    for (const double value : {0.0, 1.0, 2.0}) {
        tokens.push_back({Op::Constant, Expression::fixed(value)});
    }
    for (const Index input : problem.inputs) {
        tokens.push_back({Op::Variable, Expression::variable(input)});
    }
    return tokens;
}

}  // namespace

class ClassicSearch::Game : public PrefixGame {
public:
    explicit Game(ClassicSearch& search)
        : PrefixGame(classic_tokens(search.problem()), search.problem().language().most_nodes),
          // The other half is for its snapshots.
          tree(*this, {}, {true, search.settings_.exploration, 0.5 * search.settings_.memory}),
          search_(search),
          curve_(Expression::fixed(0.0), search.problem().sample().table(),
                 {search.problem().suits_single_precision, false,
                  search.problem().data().scaling.target_centre,
                  search.problem().data().scaling.target_scale}),
          constrained_(search.problem().language().limits_nesting()),
          lowest_by_size_(search.problem().language().most_nodes + 1, kInfinity),
          rewards_(kRememberedRewards) {}

    double reward(const State& state) {
        ++search_.playouts_;
        context->effort.spend(kPlayoutWork);
        // Short expressions come up again and again.
        std::uint64_t hash = 0;
        for (const std::int16_t token : state.tokens) {
            hash = (hash + token + 1) * 0x9e3779b97f4a7c15U;
        }
        auto& [known, value] = rewards_[(hash >> 40U) % kRememberedRewards];
        if (known != hash) {
            known = hash;
            spell(state, candidate_.expression);
            const double excess = rough_excess();
            value = 1.0 / (1.0 + excess);
            // Single precision is enough to steer by, and to rule out nearly everything.
            double& lowest = lowest_by_size_[candidate_.expression.size()];
            if (excess < lowest * (1.0 - 1e-4) ||
                (excess < lowest * 1.5 && excess < 1e-9 * lowest_by_size_[1])) {
                lowest = excess;
                judge(candidate_, *context);
                search_.offer(candidate_);
            }
        }
        return value;
    }

    void persist(Archive& archive) {
        archive(tree);
        archive.same_size(lowest_by_size_);
        archive.same_size(rewards_);
        for (const auto& [hash, reward] : rewards_) {
            archive.require(0.0 <= reward && reward <= 1.0);
        }
    }

    const Context* context = nullptr;
    GameTree<Game> tree;

private:
    double rough_excess() {
        const Loss& loss = context->rows.loss();
        if (constrained_ && !context->language().allows(candidate_.expression)) {
            return kInfinity;
        }
        curve_.assign(candidate_.expression);
        curve_.predict({}, prediction_);
        context->effort.spend_on_pass(real(loss.rows()) *
                                      (real(candidate_.expression.size()) * 0.2 + loss.row_work()));
        return loss.excess(loss(prediction_));
    }

    ClassicSearch& search_;
    TreeCurve curve_;
    bool constrained_;
    Array prediction_;
    std::vector<double> lowest_by_size_;
    std::vector<std::pair<std::uint64_t, double>> rewards_;
    Tree candidate_;
};

ClassicSearch::ClassicSearch(const Problem& problem, const SearchOptions& search,
                             const Options& options)
    : ClassicTreeSearch(problem, search),
      settings_(options),
      game_(std::make_unique<Game>(*this)) {}

ClassicSearch::~ClassicSearch() = default;

double ClassicSearch::share_done() const {
    return settings_.iterations ? real(playouts_) / real(*settings_.iterations) : 0.0;
}

void ClassicSearch::explore(const Budget& budget) {
    const Context own = context(budget);
    game_->context = &own;
    const Index end = std::min(playouts_ + kPlayoutsInStep,
                               settings_.iterations.value_or(playouts_ + kPlayoutsInStep));
    const bool slow =
        problem().sample().count() > 1'000;  // Otherwise the clock would cost more than a playout
    while (playouts_ < end && !(slow && budget.expired())) {
        game_->tree.iterate(own.random);
    }
}

void ClassicSearch::persist(Archive& archive) {
    ClassicTreeSearch::persist(archive);
    archive(playouts_, *game_);
}

}  // namespace cfr::mcts
