#pragma once

#include "core/driver.hpp"
#include "expression/poles.hpp"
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

    [[nodiscard]] const Front<Tree>& front() const { return front_; }

    /// A tree must have been scored under the same options. Restarts draw on what the front takes.
    void offer(const Tree& tree);

    /// After `finish`.
    [[nodiscard]] const Front<FoundTree>& result() const { return result_; }

protected:
    /// One step's worth of searching, which calls `offer` and `spend` from one thread.
    virtual void explore(const Budget& budget) = 0;

    /// How much more work an exact fit is given, for the search to find a shorter one.
    [[nodiscard]] virtual double work_after_exact() const { return 5e7; }

    /// As in `Status`.
    [[nodiscard]] virtual double share_done() const { return 0.0; }

    [[nodiscard]] const TreeTask& task() const { return task_; }
    [[nodiscard]] bool would_admit(const Tree& tree) const;
    void spend(const Effort& effort) { effort_ += effort; }

    /// For work between the parallel parts.
    [[nodiscard]] Bench bench(const Budget& budget) {
        return {task_, task_.sample, random_, effort_, budget};
    }

private:
    /// The front's, with the choice first.
    [[nodiscard]] std::vector<Tree> trees() const;
    std::vector<Tree> polished_trees(const Budget& budget);

    TreeTask task_;
    Front<Tree> front_;
    Front<FoundTree> result_;
    Random random_;
    Effort effort_;
    double work_when_exact_ = kInfinity;
};

/// Scores a tree as it stands by its loss alone, as the classic presets do.
void assess_plainly(Tree& tree, const Bench& bench);

}  // namespace cfr
