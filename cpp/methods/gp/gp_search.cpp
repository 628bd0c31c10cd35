#include "methods/gp/gp_search.hpp"

#include "methods/gp/tuning.hpp"

namespace cfr {

GpSearch::GpSearch(const Problem& problem, const SearchOptions& options, const GpOptions& gp)
    : FreeFormSearch(problem, options), gp_(gp) {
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

void GpSearch::begin_with(const Trees& trees) {
    // Half of the islands start from nothing, in case these trees are a dead end.
    for (Index i = 0; i < length(islands_); i += 2) {
        islands_[i].repopulate(trees);
    }
}

void GpSearch::explore(const Budget& budget) {
    Trees donors;
    for (const Island& island : islands_) {
        if (!island.members().empty()) {
            donors.push_back(island.members().front());
        }
    }
    const auto cost = [&](Index i) { return islands_[i].effort().work; };
    const auto advance = [&](Index i) { islands_[i].advance(donors, budget); };
    parallel_for_by_cost(length(islands_), options().threads, cost, advance);
    for (const Island& island : islands_) {
        spend(island.effort());
        offer_all(island.children());
    }
    if (gp_.statistics) {
        Trees members;
        Births births;
        for (const Island& island : islands_) {
            members.insert(members.end(), island.members().begin(), island.members().end());
            births.insert(births.end(), island.births().begin(), island.births().end());
        }
        records_.push_back(record_of(members, births, OwnContext(problem(), budget)));
    }
    for (Island& island : islands_) {
        island.restart_if_idle(front());
    }
}

void GpSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive(islands_, records_);
}

}  // namespace cfr
