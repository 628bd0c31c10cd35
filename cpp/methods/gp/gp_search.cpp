#include "methods/gp/gp_search.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/parallel.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr Index kIslandSize = 8;
constexpr Index kIdleGenerations = 15;  // After which an island starts again

}  // namespace

GpSearch::GpSearch(const Data& data, const GpOptions& options)
    : TreeSearch(data, options.trees), options_(options) {
    const Index population = options.population * options.trees.breadth;
    const Index count = options.trees.classic ? 1 : std::max<Index>(1, population / kIslandSize);
    islands_.reserve(count);
    for (Index i = 0; i < count; ++i) {
        islands_.emplace_back(options_, (population + i) / count, i);
    }
}

SearchMaker GpSearch::for_parts(const GpOptions& options) {
    return [options](const Data& data, const TreeOptions& trees) {
        return std::make_unique<GpSearch>(data, with_trees(options, trees));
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
        length(islands_), options_.trees.threads,
        [&](Index i) { return islands_[i].effort().work; },
        [&](Index i) { islands_[i].advance(task(), donors, budget); });
    for (const Island& island : islands_) {
        spend(island.effort());
        offer_all(island.children());
    }
    if (options_.statistics) {
        record(budget);
    }
    restart_idle_islands();
}

void GpSearch::restart_idle_islands() {
    for (Island& island : islands_) {
        if (island.idle() >= kIdleGenerations) {
            island.restart(front());
        }
    }
}

void GpSearch::record(const Budget& budget) {
    const Loss& loss = task().sample.loss;
    Effort uncounted;
    Random unused(0, 0);
    const double baseline =
        loss.excess(constant_tree({task(), task().sample, unused, uncounted, budget}).loss);
    const auto fitness = [&](double value) {
        return std::pow(loss.excess(value) / baseline, loss.traits().is_sum_of_squares ? 0.5 : 1.0);
    };
    GenerationRecord record{0.0, kInfinity, 0.0, 0, 0, 0};
    std::set<std::vector<NamedNode>> seen;
    Index finite = 0;
    for (const Island& island : islands_) {
        for (const Tree& member : island.members()) {
            record.duplicates += seen.insert(to_named(member.expression)).second ? 0 : 1;
            if (member.loss < kInfinity) {
                record.mean += fitness(member.loss);
                record.best = std::min(record.best, fitness(member.loss));
                record.worst = std::max(record.worst, fitness(member.loss));
                ++finite;
            }
        }
        for (const Birth& birth : island.births()) {
            record.better += birth.loss < birth.parents_loss ? 1 : 0;
            record.worse += birth.loss > birth.parents_loss ? 1 : 0;
        }
    }
    record.mean /= real(finite);
    records_.push_back(record);
}

void GpSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive(islands_, records_);
}

}  // namespace cfr
