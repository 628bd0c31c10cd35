#include "search/finish.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "eval/interpreter.hpp"
#include "loss/loss.hpp"

namespace cfr {
namespace {

constexpr Index kAlwaysAffordable = 20'000;  // Rows

}  // namespace

Front<Index> settle(const std::vector<Finalist>& finalists, const Data& data, const Objective& kind,
                    int threads, const Budget& budget) {
    const auto held = Loss::calibrated({kind, data.observed, row_range(0, data.rows())});
    const Loss& loss = *held;
    RowList order = row_range(0, length(finalists));
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return finalists[a].score < finalists[b].score; });
    // Those that were given come second, since no time limit may leave them out.
    const auto optional = std::stable_partition(order.begin() + 1, order.end(),
                                                [&](Index i) { return finalists[i].is_given; });
    std::vector<Merit> merits(finalists.size());
    for (Index first = 0; first < length(order); first += threads) {
        if (first >= optional - order.begin() && std::isfinite(merits[order[0]].loss) &&
            data.rows() > kAlwaysAffordable && budget.expired()) {
            break;
        }
        parallel_for(std::min<Index>(threads, length(order) - first), threads, [&](Index i) {
            const Finalist& finalist = finalists[order[first + i]];
            merits[order[first + i]] = {finalist.expression.size(),
                                        loss(evaluate(finalist.expression, data.inputs)),
                                        finalist.score};
        });
    }
    std::vector<bool> given;
    for (const Finalist& finalist : finalists) {
        given.push_back(finalist.is_given);
    }
    return front_of(merits, given);
}

double settling_work(Index nodes, const Data& data) {
    return real(data.rows()) * (0.2 * real(nodes) + 50.0);
}

}  // namespace cfr
