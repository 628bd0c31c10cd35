#pragma once

// The default search for continued fractions changes their structure as it fits them, and keeps
// them free of poles.

#include "methods/fraction/population.hpp"

namespace cfr {

class FractionSearch : public Population {
public:
    FractionSearch(const Problem& problem, const SearchOptions& options,
                   const FractionOptions& fraction);

private:
    void start(Index agent, const FractionContext& context) override;
    void vary(const Budget& budget) override;
    void improve(Agent& agent, bool searches_locally,
                 const FractionContext& context) const override;
    void promote(Agent& supporter, Agent& leader) const override { std::swap(supporter, leader); }
    void reset_idle(const Budget& budget) override;
    std::vector<Finalist> finalists(const Context& plain) override;

    void vary(Solution& current, const FractionContext& context) const;
    [[nodiscard]] Solution with_barrier(Fraction fraction) const {
        return Solution(std::move(fraction), PoleBarrier(space_.domain));
    }
};

}  // namespace cfr
