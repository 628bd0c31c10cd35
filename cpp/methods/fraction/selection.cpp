#include "linalg/stepwise.hpp"
#include "methods/fraction/candidate.hpp"
#include "methods/fraction/local_search.hpp"

namespace cfr {
namespace {

/// Adds inactive slots with a steep gradient. Chance has a say, since the gradient ignores how much
/// of a slot's effect the active ones can already give.
void add_steep_slots(Slots& slots, const Fraction& fraction, FractionCandidate& candidate,
                     const Point& point, const FractionContext& context) {
    const Matrix gains = candidate.curve.gains(point.parameters, point.residuals,
                                               candidate.squares.row_scales(point));
    context.effort.spend(real(context.rows.count()) *
                         (0.04 * real(gains.size()) + 2.0 * candidate.curve.row_work()));
    std::vector<std::pair<double, Slot>> ranked;
    for (Index row = 0; row < fraction.rows(); ++row) {
        for (const Index column : context.problem.inputs) {
            if (!fraction.active(row, column) && std::isfinite(gains(row, column))) {
                ranked.emplace_back(gains(row, column) * square(context.random.uniform()),
                                    Slot{row, column});
            }
        }
    }
    const auto end = ranked.begin() + std::min(kCandidates, length(ranked));
    std::partial_sort(ranked.begin(), end, ranked.end(),
                      [](const auto& a, const auto& b) { return a.first > b.first; });
    std::for_each(ranked.begin(), end, [&](const auto& entry) { slots.push_back(entry.second); });
}

/// The quadratic model of a fit, with its first `fitted` slots included.
Stepwise selection_table(const Solution& solution, FractionCandidate& candidate, const Point& point,
                         Index fitted, const FractionContext& context) {
    const double variance = candidate.squares.variance(point, fitted);
    Matrix equations = candidate.squares.linearise(point);
    // A linear model needs no damping, and a precise fit can bear little.
    const double least = std::min(kSelectionDamping.low, kDampingPerVariance * variance);
    const double deep =
        std::clamp(kSelectionGrowth * solution.damping, least, kSelectionDamping.high);
    const double linear = kLinearDamping * std::min(variance, 1.0);
    const double damping = solution.fraction.rows() == 1 ? linear : deep;
    const Vector metric = damping_metric(equations, kLevelling);
    candidate.curve.add_penalty(point.parameters, variance, equations);
    equations.diagonal().head(point.parameters.size()) += std::max(damping, 1e-13) * metric;

    context.effort.spend(0.15 * square(real(point.parameters.size())) * real(fitted + 5));
    return {equations, point.parameters, fitted};
}

/// Toggles slots in both the table and the fraction's mask. Returns how many.
int toggle_best(Stepwise& table, const Slots& slots, Fraction& fraction, double variance,
                Index room, const FractionContext& context) {
    // Each slot must be worth its bar, which is NaN once the slot is settled.
    Array bar(length(slots));
    std::transform(slots.begin(), slots.end(), bar.begin(), [&](const Slot& slot) {
        return slot.column == fraction.constant() ? NAN
                                                  : variance * slot_price(fraction, slot, context);
    });
    int added = 0;
    int dropped = 0;
    while (true) {
        Index best = -1;
        Index worst = -1;
        double highest = kTrialDiscount;
        double lowest = 1.0;
        for (Index i = 0; i < bar.size(); ++i) {
            const double worth = table.delta_rss(i) / bar[i];
            if (table.included(i) && worth < lowest) {
                lowest = worth;
                worst = i;
            } else if (!table.included(i) && worth > highest) {
                highest = worth;
                best = i;
            }
        }
        const bool add = best >= 0 && added < kMostAdded && added - dropped < room;
        if (!add && (worst < 0 || dropped == kMostDropped)) {
            return added + dropped;
        }
        const Index chosen = add ? best : worst;
        ++(add ? added : dropped);
        table.toggle(chosen);
        bar[chosen] = NAN;
        const auto [row, column] = slots[chosen];
        add ? fraction.set(row, column, 0.0) : fraction.clear(row, column);
    }
}

/// Moves the coefficients towards `goal` as far as the true cost allows.
void line_search(Solution& solution, const Slots& slots, const Vector& goal, const Point& before,
                 double variance, const FractionContext& context) {
    FractionCandidate candidate(solution, slots, context);
    const Vector start = candidate.parameters();
    double lowest = kInfinity;
    for (const double share : {1.0, 0.5, 0.0}) {
        const Point point = candidate.squares.at(start + share * (goal - start));
        const double cost =
            point.sum_of_squares + variance * candidate.curve.penalty(point.parameters);
        if (cost < lowest) {
            lowest = cost;
            candidate.curve.write(point.parameters, solution.fraction);
        }
        if (cost < before.sum_of_squares) {
            return;
        }
    }
}

}  // namespace

bool reselect(Solution& solution, const FractionContext& context) {
    Slots slots = free_slots(solution.fraction);
    const Index fitted = length(slots);
    FractionCandidate narrow(solution, slots, context);
    Point point = narrow.squares.at(narrow.parameters());
    if (!(point.sum_of_squares < kInfinity)) {
        return false;
    }
    add_steep_slots(slots, solution.fraction, narrow, point, context);
    if (slots.empty()) {
        return false;
    }

    FractionCandidate wide(solution, slots, context);
    point = wide.squares.at(wide.parameters());
    const double variance = wide.squares.variance(point, fitted);
    Stepwise table = selection_table(solution, wide, point, fitted, context);
    const Index room = context.rows.count() - 1 - fitted;
    if (toggle_best(table, slots, solution.fraction, variance, room, context) == 0) {
        return false;
    }
    line_search(solution, slots, table.solution(), point, variance, context);
    return true;
}

bool drop_weakest_slopes(Solution& solution, const FractionContext& context) {
    Fraction& fraction = solution.fraction;
    const Slots slots = free_slots(fraction);
    const Index slopes = fraction.active.leftCols(fraction.inputs()).count();
    if (slopes == 0 || slots.empty()) {
        return false;
    }
    FractionCandidate candidate(solution, slots, context);
    const Point point = candidate.squares.at(candidate.parameters());
    Stepwise table = selection_table(solution, candidate, point, length(slots), context);
    for (Index dropped = 0; dropped <= slopes / kSlopesPerDrop; ++dropped) {
        Index worst = -1;
        for (Index i = 0; i < length(slots); ++i) {
            const bool droppable = table.included(i) && slots[i].column != fraction.constant();
            const bool weaker = worst < 0 || table.delta_rss(i) < table.delta_rss(worst);
            worst = droppable && weaker ? i : worst;
        }
        if (worst < 0) {
            // Only the slopes that fix the levels' scales are left.
            fraction.set_depth(std::max<Index>(fraction.depth() - 1, 0));
            return true;
        }
        table.toggle(worst);
        fraction.clear(slots[worst].row, slots[worst].column);
    }
    line_search(solution, slots, table.solution(), point,
                candidate.squares.variance(point, length(slots)), context);
    return true;
}

}  // namespace cfr
