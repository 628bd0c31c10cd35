#pragma once

#include <cstdint>
#include <vector>

#include "methods/gp/generation.hpp"
#include "methods/gp/options.hpp"

namespace cfr {

/// A part of the population that evolves by itself, with a random stream of its own.
class Island {
public:
    /// The problem and the options must outlive it.
    Island(const Problem& problem, const GpOptions& options, Index capacity, Random random);

    /// One generation. `donors` are the best of all islands.
    void advance(const std::vector<Tree>& donors, const Budget& budget);

    /// Forgets its members, and goes on from these.
    void repopulate(std::vector<Tree> founders);

    /// Starts again from one of the front's models.
    void restart(const Front<Tree>& front);

    /// They are sorted by score.
    [[nodiscard]] const std::vector<Tree>& members() const { return members_; }

    /// Of the last generation.
    [[nodiscard]] const std::vector<Tree>& children() const { return children_; }
    [[nodiscard]] const std::vector<Birth>& births() const { return births_; }
    [[nodiscard]] const Effort& effort() const { return effort_; }

    /// Generations since its best score last fell.
    [[nodiscard]] Index idle() const { return idle_; }

    void persist(Archive& archive);

private:
    void breed(const std::vector<Tree>& donors, const Context& context);
    bool is_worn_out(std::uint64_t shape);
    [[nodiscard]] double rival_of(const Tree& child) const;
    void admit(const Tree& child, std::vector<Tree>& members) const;

    const Problem& problem_;
    const GpOptions& options_;
    Index capacity_;
    Index most_nodes_ = 0;
    Random random_;
    Effort effort_;
    std::vector<Tree> members_;
    std::vector<Tree> children_;
    std::vector<Birth> births_;
    std::vector<std::uint64_t>
        tried_;  ///< Shapes, each in the slot of its hash, with a count in its low bits
    double best_score_ = kInfinity;
    Index idle_ = 0;
};

}  // namespace cfr
