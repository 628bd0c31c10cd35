#include "methods/fraction/search.hpp"

#include <algorithm>
#include <utility>

#include "fraction/certificate.hpp"
#include "fraction/printing.hpp"
#include "methods/fraction/gauge.hpp"
#include "methods/fraction/local_search.hpp"
#include "methods/fraction/polish.hpp"
#include "methods/fraction/score.hpp"
#include "search/finish.hpp"

namespace cfr {
namespace {

// The first exact fraction may not be the shortest.
constexpr Index kGenerationsAfterExact = 50;
constexpr std::uint64_t kFinishStream = 1'001;

Index printed_size(const Solution& solution, const Task& task) {
    return to_expression(presented(solution.model(), task)).size();
}

Certificate raw_certificate(const Solution& solution, const Task& task, Effort& effort) {
    if (solution.barrier.enabled()) {
        return {Verdict::Holds, {}};  // Or it would have no score
    }
    const Domain& domain = task.domain;
    Certificate certificate = certify(solution.model(), domain.box, domain.reference, effort);
    if (certificate.verdict == Verdict::Broken) {
        const Scaling& scaling = task.data.scaling;
        certificate.witness =
            scaling.centre +
            scaling.scale * locate_pole(solution.model(), domain.reference, certificate.witness);
    }
    // A rounded denominator can jump over 0.
    const bool jumps =
        certificate.verdict == Verdict::Broken && task.options.form.rounding != Rounding::Off;
    return jumps ? Certificate{} : certificate;
}

/// The user's start, scored as it stands, unless the options ask for a form that it may not have.
std::optional<Solution> as_given(const FractionContext& context) {
    const Task& task = context.task;
    const FractionOptions& options = task.options;
    if (!options.solution || options.classic || options.origin || task.rounds_afterwards()) {
        return std::nullopt;
    }
    Solution given;
    given.fraction = to_search_units(*options.solution, task.data.scaling);
    given.fraction.form = task.blank(0).form;
    given.fraction.set_depth(given.fraction.effective_depth());
    normalise(given.fraction, task);
    const Domain& domain = task.domain;
    if (certify(given.fraction, domain.box, domain.reference, context.effort).verdict ==
        Verdict::Holds) {
        given.barrier = PoleBarrier(domain);
    }
    assess(given, context);
    return given;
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
    const bool exact = task_.sample.loss.is_exact(front_.chosen().merit.loss);
    exact_generations_ = exact ? exact_generations_ + 1 : 0;
}

void FractionSearch::fill_front(const FractionContext& context) {
    front_.until_choice_stays([&](const Solution& chosen) {
        for (const Solution& simpler : simplifications(chosen, context)) {
            offer(simpler);
        }
    });
}

void FractionSearch::finish(const Budget& budget) {
    const FractionContext context{task_, task_.sample, random_, effort_, budget};
    const bool polishes = !task_.options.classic && !task_.options.nelder_mead;
    if (polishes) {
        fill_front(context);
    }
    std::vector<Solution> solutions;
    for (const auto& entry : front_.entries()) {
        solutions.push_back(entry.model);
    }
    if (polishes) {
        // The unpolished choice stays in the running, in case the polish raised its loss.
        solutions.insert(solutions.begin(), polished(front_.chosen().model, context));
    }

    fitted_rows_ = std::max(solutions.front().fitted_rows, task_.sample.rows());
    std::vector<Fraction> fractions;
    std::vector<Finalist> finalists;
    for (const Solution& solution : solutions) {
        fractions.push_back(presented(solution.model(), task_));
        if (polishes && !task_.rounds_afterwards()) {
            round_exact_coefficients(fractions.back(), solution, context);
        }
        finalists.push_back({to_expression(fractions.back()), solution.score});
    }
    if (std::optional<Solution> given = as_given(context)) {
        double worst = -kInfinity;
        for (const Finalist& finalist : finalists) {
            worst = std::max(worst, finalist.score);
        }
        fractions.push_back(*task_.options.solution);
        finalists.push_back({to_expression(fractions.back()),
                             given->score < kInfinity ? given->score + 1e-3 : worst + 1.0, true});
        solutions.push_back(std::move(*given));
    }
    const Front<Index> settled =
        settle(finalists, task_.data, *task_.options.objective, task_.options.threads, budget);
    result_ = settled.mapped([&](Index i) {
        return FoundFraction{fractions[i], finalists[i].expression,
                             raw_certificate(solutions[i], task_, effort_)};
    });
}

double FractionSearch::finishing_work() const {
    const Index size = front_.entries().empty() ? 0 : front_.chosen().merit.size;
    return settling_work(2 * front_.total_size(), task_.data) +
           (task_.options.classic ? 0.0 : polishing_work(size, task_));
}

Status FractionSearch::status() const {
    Effort effort = effort_;
    effort += population_.effort();
    if (front_.entries().empty()) {
        return {effort};
    }
    const Merit& merit = result_.entries().empty() ? front_.chosen().merit : result_.chosen().merit;
    return {effort,
            merit.loss,
            merit.score,
            merit.size,
            exact_generations_ > kGenerationsAfterExact,
            task_.inputs.empty() ? 1.0 : 0.0,
            to_expression(presented(front_.chosen().model.model(), task_)),
            front_.chosen().model.barrier.enabled(),
            fitted_rows_};
}

void FractionSearch::persist(Archive& archive) {
    archive.inputs = task_.data.inputs.cols();
    archive(population_, front_, random_, effort_, exact_generations_);
    front_.for_each_model([&](Solution& solution) {
        solution.attach(task_, archive);
        if (archive.loading() && solution.barrier.enabled()) {
            Effort uncounted;
            const Domain& domain = task_.domain;
            archive.require(
                certify(solution.model(), domain.box, domain.reference, uncounted).verdict ==
                Verdict::Holds);
        }
    });
}

}  // namespace cfr
