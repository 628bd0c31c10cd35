#pragma once

// Searches for one model share the problem, the front and the finish. Each adds its way of finding
// models.

#include "core/parallel.hpp"
#include "search/driver.hpp"
#include "search/finish.hpp"
#include "search/refine.hpp"

namespace cfr {

/// Every search is told these. Python's option table has the meanings and the defaults.
struct SearchOptions {
    std::uint64_t seed{};
    int threads{};
    Index breadth = 1;  ///< It multiplies the lines of search that run side by side.
    std::vector<Expression> start = {};
    std::vector<Model> seeds = {};  ///< The search begins from these too, but needn't keep them.
};

/// A search that ends with a front of models.
class ModelSearch : public Search {
public:
    /// The best that it has so far, with the choice first.
    [[nodiscard]] virtual std::vector<Model> models() const = 0;

    /// The finish makes this.
    [[nodiscard]] virtual const Outcome& outcome() const = 0;

    /// What other searches of the same run have spent. The finish takes a share of the whole.
    double work_elsewhere = 0.0;
};

/// An `Individual` is a model in the search's own terms, derived from its `Judgement`.
template <class Individual>
class FrontSearch : public ModelSearch {
public:
    FrontSearch(Problem problem, SearchOptions options)
        : problem_(std::move(problem)),
          options_(std::move(options)),
          random_(options_.seed, kSerialStream) {}

    void step(const Budget& budget) final {
        advance(budget);
        if (front_.entries().empty()) {
            throw NoFiniteModel();
        }
        if (problem_.sample().loss().is_exact(front_.chosen().merit.loss)) {
            work_when_exact_ = std::min(work_when_exact_, effort_.work);
            ++steps_since_exact_;
        }
    }

    void finish(const Budget& budget) final {
        std::vector<Finalist> all = finalists(context(budget));
        fitted_rows_ = std::max(all.front().judgement.fitted_rows, problem_.sample().count());
        outcome_ = cfr::finish(std::move(all), context(budget), options_.threads);
    }

    [[nodiscard]] double finishing_work() const override {
        const bool refines = problem_.refines() && !front_.entries().empty();
        return cfr::finishing_work(3 * front_.total_size(), problem_.data()) +
               (refines ? refining_work(front_.chosen().merit.size, problem_, run_work()) : 0.0);
    }

    [[nodiscard]] Status status() const final {
        if (front_.entries().empty()) {
            return {effort_};
        }
        const Merit& merit = outcome_.front.entries().empty() ? front_.chosen().merit
                                                              : outcome_.front.chosen().merit;
        const bool exact =
            steps_since_exact_ > 0 &&
            has_shortest_exact(merit.size, effort_.work - work_when_exact_, steps_since_exact_);
        return {effort_,
                merit.loss,
                merit.score,
                merit.size,
                exact,
                problem_.inputs.empty() ? 1.0 : share_done(),
                outcome_.front.entries().empty() ? printed(front_.chosen().model).formula
                                                 : outcome_.front.chosen().model.model.formula,
                fitted_rows_};
    }

    void persist(Archive& archive) override {
        archive.inputs = problem_.data().inputs.cols();
        archive(front_, random_, effort_, batches_, work_when_exact_, steps_since_exact_);
    }

    /// The individual must have been judged at this search's prices. One with a pole is taken only
    /// if it has the best score.
    virtual void offer(const Individual& individual) {
        if (individual.safe || front_.would_lead(individual.score)) {
            front_.offer(individual, individual);
        }
    }
    void offer_all(const std::vector<Individual>& individuals) {
        for (const Individual& individual : individuals) {
            offer(individual);
        }
    }

    [[nodiscard]] const Front<Individual>& front() const { return front_; }

    [[nodiscard]] const Outcome& outcome() const final { return outcome_; }
    [[nodiscard]] std::vector<Model> models() const override {
        std::vector<Model> all;
        for (const Individual& individual : individuals()) {
            all.push_back(printed(individual));
        }
        return all;
    }

protected:
    /// Does one step's worth of searching, and calls `offer` and `spend` from one thread.
    virtual void advance(const Budget& budget) = 0;

    [[nodiscard]] virtual Model printed(const Individual& individual) const = 0;

    /// The models for the finish to measure, with the choice first.
    virtual std::vector<Finalist> finalists(const Context& /*context*/) {
        return as_finalists(individuals());
    }

    /// Whether it has looked long enough for something shorter than its exact fit of this size.
    [[nodiscard]] virtual bool has_shortest_exact(Index /*size*/, double /*work*/,
                                                  Index /*steps*/) const {
        return true;
    }

    /// This gives `Status::done`.
    [[nodiscard]] virtual double share_done() const { return 0.0; }

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const SearchOptions& options() const { return options_; }
    [[nodiscard]] const Effort& effort() const { return effort_; }
    [[nodiscard]] double run_work() const { return effort_.work + work_elsewhere; }
    void spend(const Effort& effort) { effort_ += effort; }

    /// This context is for work between the parallel parts.
    [[nodiscard]] Context context(const Budget& budget) {
        return {problem_, problem_.sample(), random_, effort_, budget};
    }

    /// Runs `work(i, context)` for each i below `count` on all threads, each with its own stream.
    template <class Work>
    void share_out(Index count, const Budget& budget, const Work& work) {
        std::vector<Effort> efforts(count);
        const std::uint64_t seed = mix(options_.seed) + ++batches_;
        parallel_for(count, options_.threads, [&](Index i) {
            if (!budget.expired()) {
                // Work counted in place would make neighbours contend for one cache line.
                OwnContext own(problem_, budget, Random(seed, i));
                work(i, own);
                efforts[i] = own.effort;
            }
        });
        for (const Effort& effort : efforts) {
            spend(effort);
        }
    }

    /// The front's models, with the choice first.
    [[nodiscard]] std::vector<Individual> individuals() const {
        std::vector<Individual> all{front_.chosen().model};
        for (const auto& entry : front_.entries()) {
            if (&entry != &front_.chosen()) {
                all.push_back(entry.model);
            }
        }
        return all;
    }

    [[nodiscard]] std::vector<Finalist> as_finalists(
        const std::vector<Individual>& individuals) const {
        std::vector<Finalist> all;
        all.reserve(individuals.size());
        for (const Individual& individual : individuals) {
            all.push_back({printed(individual), individual});
        }
        return all;
    }

    /// Offers the `smaller` versions of the choice, until none of them becomes the choice.
    template <class Smaller>
    void fill_front(const Smaller& smaller) {
        for (double score = kInfinity; front_.chosen().merit.score < score - 1.0;) {
            score = front_.chosen().merit.score;
            offer_all(smaller(front_.chosen().model));
        }
    }

    Front<Individual> front_;

private:
    static constexpr std::uint64_t kSerialStream = 2'000;

    Problem problem_;
    SearchOptions options_;
    Outcome outcome_;
    Random random_;
    Effort effort_;
    std::uint64_t batches_ = 0;
    Index fitted_rows_ = 0;
    double work_when_exact_ = kInfinity;
    Index steps_since_exact_ = 0;
};

}  // namespace cfr
