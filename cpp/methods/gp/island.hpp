#pragma once

// An island is a part of the population that evolves by itself, with a random stream of its own.

#include "methods/gp/generation.hpp"
#include "trees/restart.hpp"

namespace cfr {

class Island {
public:
    /// The problem and the options must outlive it.
    Island(const Problem& problem, const GpOptions& options, Index capacity, Random random);

    /// Breeds one generation. `donors` are the best of all islands.
    void advance(const Trees& donors, const Budget& budget);

    /// Forgets its members, and goes on from these.
    void repopulate(Trees trees);

    /// Starts again from one of the front's models, if it has long made no progress.
    void restart_if_idle(const Front<Tree>& front);

    /// They are sorted by score.
    [[nodiscard]] const Trees& members() const { return members_; }

    /// These are of the last generation.
    [[nodiscard]] const Trees& children() const { return children_; }
    [[nodiscard]] const Births& births() const { return births_; }
    [[nodiscard]] const Effort& effort() const { return effort_; }

    void persist(Archive& archive);

private:
    void breed(const Trees& donors, const Context& context);
    bool is_tabu(std::uint64_t shape);
    [[nodiscard]] double rival_of(const Tree& child) const;
    [[nodiscard]] Trees::const_iterator twin_of(const Tree& child) const;
    void admit(const Tree& child);

    const Problem& problem_;
    const GpOptions& options_;
    Index capacity_;
    Random random_;
    Index most_nodes_ = draw_size_limit(problem_.language(), random_);
    Effort effort_;
    Trees members_;
    Trees children_;
    Births births_;
    /// Each shape stands in the slot of its hash, with a count of its tries in the low byte.
    std::vector<std::uint64_t> tried_;
    double best_score_ = kInfinity;
    Index idle_ = 0;  ///< Generations since its best score last fell
};

}  // namespace cfr
