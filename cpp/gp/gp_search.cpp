#include "gp/gp_search.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/parallel.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr Index kIslandSize = 8;
constexpr Index kIdleGenerations = 15;  // After which an island starts again

}  // namespace

GpSearch::GpSearch(const Data& data, const GpOptions& options)
    : TreeSearch(data, options.trees), options_(options) {
    const Index count =
        options.trees.classic ? 1 : std::max<Index>(1, options.population / kIslandSize);
    islands_.reserve(count);
    for (Index i = 0; i < count; ++i) {
        islands_.emplace_back(options_, (options.population + i) / count, i);
    }
}

void GpSearch::found_islands(const Budget& budget) {
    std::vector<Tree> trees{constant_tree(bench(budget))};
    for (const Expression& founder : std::exchange(founders_, {})) {
        if (std::optional<Tree> tree = make_tree(founder, bench(budget))) {
            fit(*tree, 10, 0.1, bench(budget));
            trim(*tree, task().options.language.most_nodes, bench(budget));
            assess(*tree, bench(budget));
            offer(*tree);
            trees.push_back(std::move(*tree));
        }
    }
    // Half of the islands start from nothing, in case the founders are a dead end.
    for (Index i = 0; i < length(islands_); i += 2) {
        islands_[i].settle(trees);
    }
}

void GpSearch::explore(const Budget& budget) {
    if (!founders_.empty()) {
        found_islands(budget);
    }
    std::vector<Tree> donors;
    for (const Island& island : islands_) {
        if (!island.members().empty()) {
            donors.push_back(island.members().front());
        }
    }
    parallel_for(length(islands_), options_.trees.threads,
                 [&](Index i) { islands_[i].advance(task(), donors, budget); });
    for (const Island& island : islands_) {
        spend(island.effort());
        std::for_each(island.children().begin(), island.children().end(),
                      [&](const Tree& child) { offer(child); });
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
    const Objective& objective = task().sample.objective;
    Effort uncounted;
    Random unused(0, 0);
    const double baseline =
        objective.excess(constant_tree({task(), task().sample, unused, uncounted, budget}).loss);
    const auto fitness = [&](double loss) {
        return std::pow(objective.excess(loss) / baseline,
                        objective.is_sum_of_squares() ? 0.5 : 1.0);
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

}  // namespace cfr
