#pragma once

// Moscato's memetic algorithm keeps agents in a ternary tree, the root first: 13, or more in a
// broader search. Better pockets move up. A step is a generation.

#include "methods/fraction/candidate.hpp"
#include "search/front_search.hpp"

namespace cfr {

struct Agent {
    Solution pocket;     ///< The best that it has found
    Solution current;    ///< What it is working on
    Index idle = 0;      ///< Generations since its pocket last improved
    bool fresh = false;  ///< Its pocket changed in this generation.

    void persist(Archive& archive) { archive(pocket, current, idle); }
};

/// Draws ±1, ±2 or ±3, as the published search does.
double small_integer(Random& random);

/// Each input is on with probability 1/2, and each coefficient is a small integer.
Fraction random_fraction(const FractionSpace& space, Random& random);

class Population : public FrontSearch<Solution> {
public:
    Population(Problem problem, const SearchOptions& options, FractionOptions fraction);

    void persist(Archive& archive) override;

protected:
    /// A generation takes these steps in turn, but only the first takes `start`.
    virtual void start(Index agent, const FractionContext& context) = 0;
    virtual void vary(const Budget& budget) = 0;
    virtual void improve(Agent& agent, const FractionContext& context) const = 0;
    virtual void promote(Agent& supporter, Agent& leader) const = 0;
    virtual void reset_idle(const Budget& budget) = 0;

    static constexpr Index leader_of(Index agent) { return (agent - 1) / 3; }
    [[nodiscard]] Index size() const { return length(agents_); }
    [[nodiscard]] Index leaders() const { return size() / 3; }
    [[nodiscard]] FractionContext context_of(Index agent, const Budget& budget) {
        return {{problem(), problem().sample(), streams_[agent], efforts_[agent], budget}, space_};
    }

    /// The fraction is as the option `init` asks, and at least so deep.
    [[nodiscard]] Fraction first_fraction(Index agent, Index depth, bool takes_solution,
                                          const FractionContext& context) const;

    FractionSpace space_;
    std::vector<Agent> agents_;
    Index generation_ = 0;
    bool searches_locally_ = false;  ///< In this generation

    // These belong to places in the tree, so that the threads' timing has no say in the result.
    std::vector<Random> streams_;
    std::vector<Effort> efforts_;

private:
    void advance(const Budget& budget) final;
    [[nodiscard]] Model printed(const Solution& solution) const final {
        return as_model(presented(solution.model(), space_));
    }
    [[nodiscard]] bool has_shortest_exact(Index size, double work, Index steps) const final;
};

}  // namespace cfr
