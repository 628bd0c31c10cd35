#include "methods/mcts/classic_search.hpp"

namespace cfr::mcts {
namespace {

Tokens classic_tokens(const Problem& problem) {
    constexpr std::array kPublishedConstants{0.0, 1.0, 2.0};
    Tokens tokens = operator_tokens(problem.language(), OperatorSet().set());
    for (const double value : kPublishedConstants) {
        tokens.push_back(Expression::fixed(value));
    }
    for (const Index input : problem.inputs) {
        tokens.push_back(Expression::variable(input));
    }
    return tokens;
}

}  // namespace

ClassicSearch::ClassicSearch(const Problem& given, const SearchOptions& search,
                             const Options& options)
    : ClassicTreeSearch(given, search),
      PrefixGame(classic_tokens(given), given.language().most_nodes),
      settings_(options),
      curve_(Expression::fixed(0.0), problem().sample().table(),
             {problem().has_single_digits && problem().has_moderate_sizes, false,
              given.data().scaling.target_centre, given.data().scaling.target_scale}),
      lowest_by_size_(problem().language().most_nodes + 1, kInfinity) {}

double ClassicSearch::reward(const State& state) {
    ++playouts_;
    context_->effort.spend(300.0);
    std::uint64_t hash = 0;
    for (const std::int16_t token : state.tokens) {
        hash = (hash + token + 1) * 0x9e3779b97f4a7c15U;
    }
    auto& [known, value] = rewards_[(hash >> 40U) % kRememberedRewards];
    if (known != hash) {
        known = hash;
        decode(state, candidate_.expression);
        const double excess = rough_excess();
        value = 1.0 / (1.0 + excess);
        // Single precision is enough to steer by, and to rule out nearly everything.
        double& lowest = lowest_by_size_[candidate_.expression.size()];
        const bool is_rounding = excess < kRoundingLevel * lowest_by_size_[1];
        if (excess < lowest * (is_rounding ? kRoundingSlack : 1.0 - kLeastGain)) {
            lowest = excess;
            judge(candidate_, *context_);
            offer(candidate_);
        }
    }
    return value;
}

double ClassicSearch::rough_excess() {
    const Loss& loss = context_->rows.loss();
    if (constrained_ && !context_->language().allows(candidate_.expression)) {
        return kInfinity;
    }
    curve_.assign(candidate_.expression);
    curve_.predict({}, prediction_);
    context_->effort.spend_on_pass(real(loss.rows()) *
                                   (real(candidate_.expression.size()) * 0.2 + loss.row_work()));
    return loss.excess(loss(prediction_));
}

void ClassicSearch::explore(const Budget& budget) {
    const Context own = context(budget);
    context_ = &own;
    const Index most = playouts_ + kPlayoutsInStep;
    const Index end = std::min(most, settings_.iterations.value_or(most));
    const bool slow = problem().sample().count() > kRowsWorthAClock;
    while (playouts_ < end && !(slow && budget.expired())) {
        tree_.iterate(own.random);
    }
}

void ClassicSearch::persist(Archive& archive) {
    ClassicTreeSearch::persist(archive);
    archive(playouts_, tree_);
    archive.same_size(lowest_by_size_);
    archive.same_size(rewards_);
    for (const auto& [hash, reward] : rewards_) {
        archive.require(0.0 <= reward && reward <= 1.0);
    }
}

}  // namespace cfr::mcts
