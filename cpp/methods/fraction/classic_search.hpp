#pragma once

// This is the search as Moscato, Sun and Haque published it (arXiv:2001.00624). Its fractions keep
// one depth, and are fitted by the simplex.

#include "methods/fraction/population.hpp"

namespace cfr {

class ClassicFractionSearch : public Population {
public:
    ClassicFractionSearch(const Problem& problem, const SearchOptions& options,
                          const FractionOptions& fraction);

    void persist(Archive& archive) override;

private:
    void start(Index agent, const FractionContext& context) override;
    void vary(const Budget& budget) override;
    void improve(Agent& agent, const FractionContext& context) const override;
    void promote(Agent& supporter, Agent& leader) const override {
        std::swap(supporter.pocket, leader.pocket);
    }
    void reset_idle(const Budget& budget) override;

    double best_score_ = kInfinity;
    Index idle_ = 0;
};

}  // namespace cfr
