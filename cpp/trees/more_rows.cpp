#include "trees/more_rows.hpp"

#include "trees/presentation.hpp"
#include "trees/pruning.hpp"

namespace cfr {
namespace {

/// What a reader would notice of a node's gain can't keep pace with the rows, or no number of them
/// would bring out a weak term.
Problem on_rows(const Problem& problem, Index rows, Index most_nodes) {
    Prices prices = problem.prices;
    prices.node_per_row *= std::pow(real(problem.sample().count()) / real(rows), kBurdenDecay);
    Language language = problem.language();
    language.most_nodes = std::min(language.most_nodes, most_nodes);
    return problem.with(language).with(prices, {rows, kTreeSampling.refit_cells});
}

Tree with_weak_terms(Tree tree, const Extender& extend, double work, const Context& context) {
    for (int idle = 0;
         idle < kIdleExtensions && context.effort.work < work && !context.budget.expired();
         ++idle) {
        const std::optional<Expression> longer = extend(tree, context);
        if (!longer) {
            continue;
        }
        if (auto child = fitted_and_judged(*longer, context);
            child && child->safe && child->score < tree.score - 1.0) {
            tree = std::move(*child);
            idle = -1;
        }
    }
    return tree;
}

}  // namespace

Index deciding_rows(const Tree& choice, double work, const Problem& problem) {
    const Sample& sample = problem.sample();
    const double rows = std::min(work / kDecidingRowWork, real(problem.refit_rows()));
    // A long formula is no law, and more rows would only make it longer.
    const bool is_open = rows > kLeastGrowth * real(sample.count()) &&
                         !sample.loss().is_exact(choice.loss) &&
                         choice.expression.size() <= kLargestContender &&
                         problem.prices.criterion <= Criterion::Evidence;
    return is_open ? std::lround(rows) : 0;
}

std::vector<Tree> decided_on_more_rows(std::vector<Tree> finalists, const Extender& extend,
                                       double work, const Context& context) {
    std::stable_sort(finalists.begin(), finalists.end(), scores_better);
    const Tree first = finalists.front();
    const Index rows = deciding_rows(first, work, context.problem);
    if (rows == 0 || context.budget.expired()) {
        return finalists;
    }
    const Problem problem =
        on_rows(context.problem, rows, first.expression.size() + kMostWeakNodes);
    const OwnContext wide(problem, context.budget,
                          Random(problem.seed(), context.random.below(1'000)));
    std::vector<Tree> decided;
    for (const Tree& finalist : finalists) {
        if (length(decided) == kDecidingFinalists ||
            finalist.score > first.score + kDecidingWithin ||
            (!decided.empty() && context.budget.expired())) {
            break;
        }
        Tree& tree = decided.emplace_back(finalist);
        fit(tree, kBriefFit, wide);
        judge(tree, wide, Rigour::Thorough);
    }
    if (!decided.front().is_usable()) {
        return finalists;
    }
    const double old_score = decided.front().score;
    finalists.erase(finalists.begin(), finalists.begin() + length(decided));
    const Tree& leader = *std::min_element(decided.begin(), decided.end(), scores_better);
    if (Tree grown = with_weak_terms(leader, extend, work, wide); grown.score < leader.score) {
        decided.push_back(as_a_person_writes(std::move(grown), wide));
    }
    const double best = std::min_element(decided.begin(), decided.end(), scores_better)->score;
    const double share = real(context.rows.count()) / real(rows);
    const double anchor =
        first.score - first.misfit + share * (decided.front().misfit + best - old_score);
    for (Tree& tree : finalists) {
        tree.score += anchor - first.score + old_score - best;
    }
    for (Tree& tree : decided) {
        tree.score += anchor - best;
        tree.loss = loss_of(tree, context);
        tree.misfit *= share;
        tree.fitted_rows = rows;
    }
    decided.insert(decided.end(), finalists.begin(), finalists.end());
    return decided;
}

}  // namespace cfr
