#include "methods/gp/gp_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr Index kIslandSize = 8;
constexpr Index kIdleGenerations = 15;  // After which an island starts again

}  // namespace

GpSearch::GpSearch(const Problem& problem, const SearchOptions& options, const GpOptions& gp)
    : TreeSearch(problem, options), gp_(gp) {
    gp_.population *= options.breadth;
    const Index count = std::max<Index>(1, gp_.population / kIslandSize);
    islands_.reserve(count);
    for (Index i = 0; i < count; ++i) {
        islands_.emplace_back(this->problem(), gp_, (gp_.population + i) / count,
                              Random(options.seed, i));
    }
}

SearchMaker GpSearch::for_parts(const GpOptions& gp) {
    return [gp](const Problem& problem, const SearchOptions& options) {
        return std::make_unique<GpSearch>(problem, options, gp);
    };
}

void GpSearch::begin_with(const std::vector<Tree>& trees) {
    // Half of the islands start from nothing, in case the founders are a dead end.
    for (Index i = 0; i < length(islands_); i += 2) {
        islands_[i].repopulate(trees);
    }
}

void GpSearch::explore(const Budget& budget) {
    std::vector<Tree> donors;
    for (const Island& island : islands_) {
        if (!island.members().empty()) {
            donors.push_back(island.members().front());
        }
    }
    parallel_for_by_cost(
        length(islands_), options().threads, [&](Index i) { return islands_[i].effort().work; },
        [&](Index i) { islands_[i].advance(donors, budget); });
    for (const Island& island : islands_) {
        spend(island.effort());
        offer_all(island.children());
    }
    if (gp_.statistics) {
        std::vector<Tree> members;
        std::vector<Birth> births;
        for (const Island& island : islands_) {
            members.insert(members.end(), island.members().begin(), island.members().end());
            births.insert(births.end(), island.births().begin(), island.births().end());
        }
        records_.push_back(record_of(members, births, OwnContext(problem(), budget)));
    }
    for (Island& island : islands_) {
        if (island.idle() >= kIdleGenerations) {
            island.restart(front());
        }
    }
}

void GpSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive(islands_, records_);
}

}  // namespace cfr
