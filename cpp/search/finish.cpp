#include "search/finish.hpp"

#include "core/parallel.hpp"
#include "eval/interpreter.hpp"
#include "expression/simplify.hpp"
#include "search/tuning.hpp"

namespace cfr {
namespace {

/// A given model ranks just behind its fitted self, and last if it can't be scored, as with more
/// constants than rows. It is measured right after the best, since no time limit may leave it out.
void put_in_order(std::vector<Finalist>& finalists) {
    double worst = 0.0;
    for (const Finalist& each : finalists) {
        worst = each.judgement.score < kInfinity ? std::max(worst, each.judgement.score) : worst;
    }
    for (Finalist& each : finalists) {
        double& score = each.judgement.score;
        score = each.is_given ? std::min(score + kTieBreak, worst + 1.0) : score;
    }
    std::stable_sort(finalists.begin(), finalists.end(), [](const auto& a, const auto& b) {
        return a.judgement.score < b.judgement.score;
    });
    std::stable_partition(finalists.begin() + 1, finalists.end(),
                          [](const Finalist& each) { return each.is_given; });
}

/// Rewritings of one form have the same shape or the same loss, and count once.
std::vector<Index> rivals_of(Index choice, const std::vector<Finalist>& finalists,
                             const std::vector<Merit>& merits, const Loss& loss) {
    RowList order = row_range(0, length(merits));
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return merits[a].score < merits[b].score; });
    const auto shape = [&](Index i) {
        return simplify(from_named(to_named(finalists[i].model.formula)), {}, Purpose::Printing)
            .shape;
    };
    std::vector<Index> taken{choice};
    for (const Index i : order) {
        if (!(merits[i].score < merits[choice].score + kRivalWithin) ||
            length(taken) > kMostRivals) {
            break;
        }
        const auto repeats = [&](Index other) {
            const double gain = real(loss.rows()) * std::log(loss.excess(merits[other].loss) /
                                                             loss.excess(merits[i].loss));
            return std::abs(gain) < kSameFit || shape(other) == shape(i);
        };
        if (std::none_of(taken.begin(), taken.end(), repeats)) {
            taken.push_back(i);
        }
    }
    return {taken.begin() + 1, taken.end()};
}

}  // namespace

Outcome finish(std::vector<Finalist> finalists, const Context& context, int threads) {
    CFR_CHECK(!finalists.empty());
    const Problem& problem = context.problem;
    const Data& data = problem.data();
    const bool had_all_rows = context.rows.count() == data.counted_rows();
    const RowList rows = data.at_most(data.rows());
    // A shifted target has lost digits, but one that is only scaled can serve again.
    const auto own = had_all_rows && data.scaling.target_centre == 0.0
                         ? nullptr
                         : Loss::calibrated({problem.objective, data.observed, rows});
    const Loss& loss = own ? *own : context.loss();

    put_in_order(finalists);
    std::vector<Merit> merits(finalists.size());
    std::vector<double> shifts(finalists.size());
    std::vector<bool> given(finalists.size());
    std::transform(finalists.begin(), finalists.end(), given.begin(),
                   std::mem_fn(&Finalist::is_given));
    for (Index first = 0; first < length(finalists); first += threads) {
        if (first > 0 && !given[first] && merits[0].is_usable() &&
            data.rows() > kAlwaysAffordable && context.budget.expired()) {
            break;
        }
        parallel_for(std::min<Index>(threads, length(finalists) - first), threads, [&](Index i) {
            const auto& [model, judgement, is_given] = finalists[first + i];
            if (Effort uncounted;
                is_given || problem.constraints.allow(model, Rigour::Final, uncounted)) {
                Array prediction = evaluate(model.formula, data.inputs);
                if (data.inliers != nullptr) {
                    prediction = prediction(rows).eval();
                }
                prediction /= loss.target_scale();
                merits[first + i] = {model.formula.size(), loss(prediction), judgement.score};
                shifts[first + i] =
                    had_all_rows ? 0.0
                                 : misfit(prediction, loss, context.rows.count(), problem.prices) -
                                       judgement.misfit;
            }
        });
    }
    const auto best = std::find_if(merits.begin(), merits.end(), std::mem_fn(&Merit::is_usable));
    const double shift = best == merits.end() ? 0.0 : shifts[best - merits.begin()];
    for (Merit& merit : merits) {
        merit.score += shift;
    }
    const auto found = [&](Index i) {
        Effort uncounted;
        const Model& model = finalists[i].model;
        return Found{model, problem.constraints.poles(model, Rigour::Final, uncounted)};
    };
    const Front<Index> front = front_of(merits, given);
    Outcome outcome{front.mapped(found), {}};
    if (problem.by_evidence && !front.entries().empty()) {
        for (const Index i : rivals_of(front.chosen().model, finalists, merits, loss)) {
            outcome.rivals.push_back({found(i), merits[i]});
        }
    }
    return outcome;
}

double finishing_work(Index nodes, const Data& data) {
    return real(data.rows()) * (0.2 * real(nodes) + 50.0);
}

}  // namespace cfr
