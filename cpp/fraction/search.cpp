#include "fraction/search.hpp"

#include <algorithm>
#include <utility>

#include "expression/settle.hpp"
#include "fraction/certificate.hpp"
#include "fraction/formula.hpp"
#include "fraction/gauge.hpp"
#include "fraction/local_search.hpp"
#include "fraction/polish.hpp"

namespace cfr {
namespace {

// The first exact fraction may not be the shortest.
constexpr Index kGenerationsAfterExact = 50;
constexpr std::uint64_t kFinishStream = 1'001;

Index printed_size(const Solution& solution, const Task& task) {
    return to_expression(presented(solution.model(), task)).size();
}

Certificate raw_certificate(const Solution& solution, const Task& task, Effort& effort) {
    if (solution.guard.enabled()) {
        return {Poles::None, {}};  // Or it would have no score
    }
    const Territory& territory = task.territory;
    Certificate certificate = certify(solution.model(), territory.box, territory.reference, effort);
    if (certificate.poles == Poles::Inside) {
        const Scaling& scaling = task.data.scaling;
        certificate.witness =
            scaling.centre +
            scaling.scale * locate_pole(solution.model(), territory.reference, certificate.witness);
    }
    // A rounded denominator can jump over 0.
    const bool jumps =
        certificate.poles == Poles::Inside && task.options.form.rounding != Rounding::Off;
    return jumps ? Certificate{} : certificate;
}

}  // namespace

FractionSearch::FractionSearch(const Data& data, FractionOptions options)
    : task_(data, std::move(options)),
      population_(task_),
      random_(task_.options.seed, kFinishStream) {}

void FractionSearch::offer(const Solution& solution) {
    if (solution.score < kInfinity &&
        (!solution.may_have_pole(task_) || front_.would_lead(solution.score))) {
        front_.offer(solution, {printed_size(solution, task_), solution.loss, solution.score});
    }
}

void FractionSearch::step(const Budget& budget) {
    if (front_.entries().empty()) {
        // Whatever else happens, there is a model to return.
        Solution constant;
        constant.fraction = task_.constant();
        judge(constant, kInfinity, {task_, task_.sample, random_, effort_, budget});
        offer(constant);
    }
    for (const Solution& solution : population_.advance(budget)) {
        offer(solution);
    }
    if (front_.entries().empty()) {
        throw NoFiniteModel();
    }
    const bool exact = task_.sample.objective.is_exact_loss(front_.chosen().merit.loss);
    exact_generations_ = exact ? exact_generations_ + 1 : 0;
}

void FractionSearch::fill_front(const Workshop& shop) {
    front_.until_choice_stays([&](const Solution& chosen) {
        for (const Solution& simpler : simplifications(chosen, shop)) {
            offer(simpler);
        }
    });
}

void FractionSearch::finish(const Budget& budget) {
    const Workshop shop{task_, task_.sample, random_, effort_, budget};
    const bool polishes = !task_.options.classic && !task_.options.nelder_mead;
    if (polishes) {
        fill_front(shop);
    }
    std::vector<Solution> solutions;
    for (const auto& entry : front_.entries()) {
        solutions.push_back(entry.model);
    }
    if (polishes) {
        // The unpolished choice stays in the running, in case the polish raised its loss.
        solutions.insert(solutions.begin(), polished(front_.chosen().model, shop));
    }

    fitted_rows_ = std::max(solutions.front().fitted_rows, task_.sample.rows());
    std::vector<Fraction> fractions;
    std::vector<Finalist> finalists;
    for (const Solution& solution : solutions) {
        fractions.push_back(presented(solution.model(), task_));
        if (polishes && !task_.rounds_afterwards()) {
            round_exact_coefficients(fractions.back(), solution, shop);
        }
        finalists.push_back({to_expression(fractions.back()), solution.score});
    }
    const Front<Index> settled =
        settle(finalists, task_.data, *task_.options.objective, task_.options.threads, budget);
    for (const auto& [i, merit, was_chosen] : settled.entries()) {
        result_.offer(
            {fractions[i], finalists[i].expression, raw_certificate(solutions[i], task_, effort_)},
            merit);
    }
}

double FractionSearch::finishing_work() const {
    const Index size = front_.entries().empty() ? 0 : front_.chosen().merit.size;
    return settling_work(2 * front_.total_size(), task_.data) +
           (task_.options.classic ? 0.0 : polishing_work(size, task_));
}

Status FractionSearch::status() const {
    Effort effort = effort_;
    effort += population_.effort();
    const Merit& merit = result_.entries().empty() ? front_.chosen().merit : result_.chosen().merit;
    return {effort,
            merit.loss,
            merit.score,
            merit.size,
            exact_generations_ > kGenerationsAfterExact,
            task_.inputs.empty() ? 1.0 : 0.0,
            pack(to_expression(presented(front_.chosen().model.model(), task_))),
            front_.chosen().model.guard.enabled(),
            fitted_rows_};
}

void FractionSearch::persist(Archive& archive) {
    archive(population_, front_, random_, effort_, exact_generations_);
    front_.for_each_model([&](Solution& solution) { solution.guard.attach(task_.territory); });
}

}  // namespace cfr
