#pragma once

#include <vector>

#include "core/hash_set.hpp"
#include "core/parallel.hpp"
#include "expression/certificate.hpp"
#include "search/driver.hpp"
#include "trees/tree_task.hpp"

namespace cfr {

struct FoundTree {
    Expression expression;
    Certificate certificate;
};

/// All of a search over trees but how it finds them: the task, the front, and the finish.
class TreeSearch : public Search {
public:
    /// The data must outlive the search.
    TreeSearch(const Data& data, const TreeOptions& options);

    void step(const Budget& budget) final;
    void finish(const Budget& budget) final;
    [[nodiscard]] double finishing_work() const final;
    [[nodiscard]] Status status() const final;
    void persist(Archive& archive) override;

    [[nodiscard]] const Front<Tree>& front() const { return front_; }

    /// A tree must have been scored under the same options. Restarts draw on what the front takes.
    void offer(const Tree& tree);
    void offer_all(const std::vector<Tree>& trees);

    /// After `finish`.
    [[nodiscard]] const Front<FoundTree>& result() const { return result_; }

protected:
    /// The model that there is whatever else happens.
    virtual Tree first_tree(const Context& context);

    /// What else is worth trying of a formula that the options give to start from.
    virtual std::vector<Tree> variants_of(const Expression& start, const Context& context);

    /// Before the first step, with the formulas that the options give to start from.
    virtual void begin_with(const std::vector<Tree>& /*trees*/) {}

    /// The finalists of the default preset.
    virtual std::vector<Tree> polished_trees(const Budget& budget);

    /// One step's worth of searching, which calls `offer` and `spend` from one thread.
    virtual void explore(const Budget& budget) = 0;

    /// How much more work an exact fit is given, for the search to find a shorter one.
    [[nodiscard]] virtual double work_after_exact() const { return 5e7; }

    /// Whether its trees may be rewritten with round constants while it runs.
    [[nodiscard]] virtual bool rounds_as_it_goes() const { return true; }

    /// As in `Status`.
    [[nodiscard]] virtual double share_done() const { return 0.0; }

    [[nodiscard]] const TreeTask& task() const { return task_; }

    /// Whether `offer` has any use for it.
    [[nodiscard]] bool is_wanted(const Tree& tree) const;
    [[nodiscard]] const Effort& effort() const { return effort_; }
    void spend(const Effort& effort) { effort_ += effort; }

    /// Runs `work(i, context)` for each i below `count` on all threads, each with its own stream.
    template <class Work>
    void share_out(Index count, const Budget& budget, const Work& work);

    /// For work between the parallel parts.
    [[nodiscard]] Context context(const Budget& budget) {
        return {task_, task_.sample, random_, effort_, budget};
    }

    /// The front's, with the choice first.
    [[nodiscard]] std::vector<Tree> trees() const;

private:
    void begin(const Context& context);
    [[nodiscard]] Tree as_given(const Expression& start, const Context& context) const;
    [[nodiscard]] bool contends(const Tree& tree) const;
    void round_contenders(const Budget& budget);

    TreeTask task_;
    bool begun_ = false;
    Front<Tree> front_;
    Front<FoundTree> result_;
    Random random_;
    Effort effort_;
    std::uint64_t batches_ = 0;
    std::vector<Tree> contenders_;
    HashSet rounded_shapes_;
    Index fitted_rows_ = 0;
    double rounding_work_ = 0.0;
    double work_when_exact_ = kInfinity;
};

template <class Work>
void TreeSearch::share_out(Index count, const Budget& budget, const Work& work) {
    std::vector<Effort> efforts(count);
    const std::uint64_t seed = mix(task_.options.seed) + ++batches_;
    parallel_for(count, task_.options.threads, [&](Index i) {
        Random random(seed, i);
        Effort effort;  // Counted in place, neighbours would contend for one cache line.
        if (!budget.expired()) {
            work(i, Context{task_, task_.sample, random, effort, budget});
        }
        efforts[i] = effort;
    });
    for (const Effort& effort : efforts) {
        spend(effort);
    }
}

/// Scores a tree as it stands by its loss alone, as the classic presets do.
void assess_plainly(Tree& tree, const Context& context);

}  // namespace cfr
