#include "expression/settle.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "expression/interpreter.hpp"
#include "fit/objective.hpp"

namespace cfr {
namespace {

constexpr Index kAlwaysAffordable = 20'000;  // Rows

}  // namespace

Front<Index> settle(const std::vector<Finalist>& finalists, const Data& data,
                    const ObjectiveKind& kind, int threads, const Budget& budget) {
    const Objective objective(kind, data.observed, row_range(0, data.rows()));
    RowList order = row_range(0, length(finalists));
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return finalists[a].score < finalists[b].score; });
    Front<Index> front;
    for (Index first = 0; first < length(order); first += threads) {
        if (!front.entries().empty() && data.rows() > kAlwaysAffordable && budget.expired()) {
            break;
        }
        std::vector<Merit> merits(std::min<Index>(threads, length(order) - first));
        parallel_for(length(merits), threads, [&](Index i) {
            const Finalist& finalist = finalists[order[first + i]];
            merits[i] = {finalist.expression.size(),
                         objective.loss(evaluate(finalist.expression, data.inputs)),
                         finalist.score};
        });
        for (Index i = 0; i < length(merits); ++i) {
            front.offer(order[first + i], merits[i]);
        }
    }
    return front;
}

double settling_work(Index nodes, const Data& data) {
    return real(data.rows()) * (0.2 * real(nodes) + 50.0);
}

}  // namespace cfr
