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
    void improve(Agent& agent, const FractionContext& context) const override;
    void promote(Agent& supporter, Agent& leader) const override { std::swap(supporter, leader); }
    void reset_idle(const Budget& budget) override;
    std::vector<Finalist> finalists(const Context& plain) override;

    void vary(Solution& current, const FractionContext& context) const;
    [[nodiscard]] Solution with_barrier(Fraction fraction) const {
        return Solution(std::move(fraction), PoleBarrier(space_.domain));
    }
};

// The finish uses these two, which are in polish.cpp.

/// Makes ever smaller versions of a solution, each refitted, to fill the front below it.
std::vector<Solution> simplifications(Solution solution, const FractionContext& context);

/// Makes an exact fit's raw coefficients the simple numbers that they are but for rounding. Many a
/// constant is only the rounding error of centring, and becomes 0.
Fraction with_round_coefficients(Fraction raw, bool is_safe, const FractionContext& context);

}  // namespace cfr
