#include "portfolio/portfolio.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "fraction/search.hpp"
#include "gp/gp_search.hpp"
#include "grammar/beam.hpp"
#include "mcts/regrowing_search.hpp"
#include "portfolio/power_laws.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr double kBoost = 2.0;         // Shares that a gain adds
constexpr double kPromiseLasts = 5e7;  // In units of work

}  // namespace

Portfolio::Portfolio(const Data& data, const PortfolioOptions& options)
    : TreeSearch(data, options.gp.trees) {
    const auto enlist = [&](auto search, double share) {
        TreeSearch* peer = search.get();
        members_.push_back({std::move(search), peer, share});
    };
    // At the start all are equally behind, so the cheap ones come first.
    if (auto power_laws = std::make_unique<PowerLawSearch>(data, options.gp.trees);
        power_laws->applies()) {
        enlist(std::move(power_laws), 0.2);
    }
    enlist(std::make_unique<GpSearch>(data, options.gp), 0.4);
    enlist(std::make_unique<mcts::RegrowingSearch>(data, options.mcts), 0.3);
    members_.push_back(
        {std::make_unique<grammar::BeamSearch>(data, options.grammar), nullptr, 0.07});
    members_.push_back({std::make_unique<FractionSearch>(data, options.fraction), nullptr, 0.05});
}

void Portfolio::explore(const Budget& budget) {
    Member& member =
        *std::min_element(members_.begin(), members_.end(),
                          [](const Member& a, const Member& b) { return a.clock < b.clock; });
    for (const auto& entry : front().entries()) {
        if (member.peer != nullptr) {
            member.peer->offer(entry.model);
        }
    }
    member.search->step(budget);

    const Status status = member.search->status();
    const Effort spent = status.effort - std::exchange(member.counted, status.effort);
    spend(spent);
    const double before = front().chosen().merit.score;
    collect(member, status, budget);
    const bool gained = front().chosen().merit.score < before - 1.0;
    member.promise = gained ? 1.0 : member.promise * std::exp(-spent.work / kPromiseLasts);
    member.clock += (spent.work + 1e5) / (member.share * (1.0 + kBoost * member.promise));
    if (status.done >= 1.0) {
        member.clock = kInfinity;
    }
}

void Portfolio::collect(Member& member, const Status& status, const Budget& budget) {
    if (member.peer != nullptr) {
        for (const auto& entry : member.peer->front().entries()) {
            offer(entry.model);
        }
        return;
    }
    if (!(status.score < std::exchange(member.score, status.score))) {
        return;
    }
    const Bench own = bench(budget);
    if (std::optional<Tree> tree = make_tree(std::any_cast<const Expression&>(status.model), own)) {
        fit(*tree, 4, 0.3, own);
        trim(*tree, own.language().most_nodes, own);
        assess(*tree, own);
        offer(*tree);
    }
}

}  // namespace cfr
