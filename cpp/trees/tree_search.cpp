#include "trees/tree_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "expression/interval.hpp"
#include "expression/settle.hpp"
#include "trees/tree_fit.hpp"
#include "trees/tree_polish.hpp"

namespace cfr {
namespace {

constexpr std::uint64_t kSerialStream = 2'000;
constexpr Index kBoxesAtTheEnd = 5'000;

}  // namespace

void assess_plainly(Tree& tree, const Bench& bench) {
    tree.loss = bench.language().allows(tree.expression) ? loss_of(tree, bench) : kInfinity;
    tree.score = real(bench.rows.count()) * std::log(bench.rows.objective.excess(tree.loss));
    if (bench.rows.objective.is_akaike()) {
        tree.score +=
            akaike_penalty(real(tree.expression.count(Op::Constant)), real(bench.rows.count()));
    }
}

TreeSearch::TreeSearch(const Data& data, const TreeOptions& options)
    : task_(data, options), random_(options.seed, kSerialStream) {}

bool TreeSearch::would_admit(const Tree& tree) const {
    return (tree.safe || front_.would_lead(tree.score)) && front_.admits(tree.merit());
}

void TreeSearch::offer(const Tree& tree) {
    if (would_admit(tree)) {
        front_.offer(tree, tree.merit());
    }
}

void TreeSearch::step(const Budget& budget) {
    // Whatever else happens, there is a model to return.
    if (front_.entries().empty() && !task_.options.classic) {
        offer(constant_tree(bench(budget)));
    }
    if (!task_.inputs.empty() &&
        (front_.entries().empty() ? task_.options.classic : !budget.expired())) {
        explore(budget);
    }
    if (front_.entries().empty()) {
        Tree constant = constant_tree(bench(budget));
        assess_plainly(constant, bench(budget));
        offer(constant);
    }
    if (front_.entries().empty()) {
        throw NoFiniteModel();
    }
    if (task_.sample.objective.is_exact_loss(front_.chosen().merit.loss)) {
        work_when_exact_ = std::min(work_when_exact_, effort_.work);
    }
}

std::vector<Tree> TreeSearch::trees() const {
    std::vector<Tree> trees{front_.chosen().model};
    for (const auto& entry : front_.entries()) {
        if (&entry != &front_.chosen()) {
            trees.push_back(entry.model);
        }
    }
    return trees;
}

std::vector<Tree> TreeSearch::polished_trees(const Budget& budget) {
    for (double score = kInfinity; front_.chosen().merit.score < score - 1.0;) {
        score = front_.chosen().merit.score;
        for (const Tree& smaller : smaller_trees(front_.chosen().model, bench(budget))) {
            offer(smaller);
        }
    }
    std::vector<Tree> polished = trees();
    std::vector<Effort> efforts(polished.size());
    parallel_for(length(polished), task_.options.threads, [&](Index i) {
        Random unused(0, 0);
        polished[i] = tidied(polished[i], {task_, task_.sample, unused, efforts[i], budget});
    });
    std::for_each(efforts.begin(), efforts.end(), [&](const Effort& effort) { spend(effort); });
    const auto by_score = [](const Tree& a, const Tree& b) { return a.score < b.score; };
    polished.insert(
        polished.begin(),
        refitted(*std::min_element(polished.begin(), polished.end(), by_score), bench(budget)));
    // Round constants cost a little accuracy, so the most accurate tree also runs as it is.
    polished.emplace_back(front_.entries().back().model).score += 1e-3;
    return polished;
}

void TreeSearch::finish(const Budget& budget) {
    const std::vector<Tree> trees = task_.options.classic ? this->trees() : polished_trees(budget);
    std::vector<Finalist> finalists;
    finalists.reserve(trees.size());
    for (const Tree& tree : trees) {
        finalists.push_back({tree.expression, tree.score});
    }
    const Front<Index> settled =
        settle(finalists, task_.data, *task_.options.objective, task_.options.threads, budget);
    for (const auto& [i, merit, was_chosen] : settled.entries()) {
        result_.offer(
            {trees[i].expression, certify(trees[i].expression, task_.data.box, kBoxesAtTheEnd)},
            merit);
    }
}

double TreeSearch::finishing_work() const {
    Index nodes = 0;
    for (const auto& entry : front_.entries()) {
        nodes += entry.merit.size;
    }
    const bool polishes = !task_.options.classic && !front_.entries().empty();
    return settling_work(4 * nodes, task_.data) +
           (polishes ? tree_polishing_work(front_.chosen().merit.size, task_) : 0.0);
}

Status TreeSearch::status() const {
    const Merit& merit = result_.entries().empty() ? front_.chosen().merit : result_.chosen().merit;
    // The longer an exact formula, the likelier that there is a shorter one.
    const double longer = square(std::clamp(real(merit.size) / 7.0, 1.0, 2.5));
    const bool exact =
        effort_.work >=
        work_when_exact_ + (task_.options.classic ? 0.0 : longer * work_after_exact());
    return {effort_,
            merit.loss,
            merit.score,
            merit.size,
            exact,
            task_.inputs.empty() ? 1.0 : share_done(),
            front_.chosen().model.expression};
}

}  // namespace cfr
