#pragma once

#include <vector>

#include "methods/fraction/task.hpp"

namespace cfr {

struct Agent {
    Solution pocket;     ///< Its best
    Solution current;    ///< What it is working on
    Index idle = 0;      ///< Generations since its pocket last improved
    bool fresh = false;  ///< Its pocket changed in this generation

    void persist(Archive& archive) { archive(pocket, current, idle, fresh); }
};

/// Agents in a ternary tree, the root first: 13, or more in a broader search. Better pockets move
/// up.
class Population {
public:
    explicit Population(const Task& task);

    /// Variation, local search and selection. Returns the new solutions that have a score.
    std::vector<Solution> advance(const Budget& budget);

    [[nodiscard]] Effort effort() const;

    void persist(Archive& archive);

private:
    [[nodiscard]] FractionContext context_of(Index agent, const Budget& budget);
    [[nodiscard]] Index size() const { return length(agents_); }
    [[nodiscard]] Index leaders() const { return size() / 3; }
    void start(Index agent, const FractionContext& context);
    void vary_classically();
    void vary(Index agent, const FractionContext& context);
    void improve(Agent& agent, bool search, const FractionContext& context) const;
    void promote();
    void reset_idle(const Budget& budget);

    const Task& task_;
    std::vector<Agent> agents_;
    // These belong to places in the tree, so that the threads' timing has no say in the result.
    std::vector<Random> streams_;
    std::vector<Effort> efforts_;
    Index generation_ = 0;
    double best_score_ = kInfinity;
    Index idle_ = 0;
};

}  // namespace cfr
