#pragma once

// A team is several formulas of the same inputs, which are scored together. In a step each member
// in turn evolves for a few generations towards what the others leave for it, and then all
// constants are refitted.

#include "methods/gp/gp_search.hpp"
#include "methods/team/coupling.hpp"

namespace cfr {

class TeamSearch : public Search {
public:
    /// Of the problem's data, only the inputs count. The coupling must outlive the search.
    TeamSearch(Problem problem, const SearchOptions& options, const GpOptions& gp,
               Coupling& coupling, Index size);

    void step(const Budget& budget) override;
    void finish(const Budget& budget) override;
    [[nodiscard]] double finishing_work() const override;
    [[nodiscard]] Status status() const override;

    /// This is for after `finish`.
    [[nodiscard]] std::vector<Found> result() const;

    void persist(Archive& archive) override;

private:
    struct Team {
        std::vector<Expression> members;
        Matrix outputs;
        double error = kInfinity;

        [[nodiscard]] Index size() const;  ///< In nodes
        void persist(Archive& archive) { archive(members, outputs, error); }
    };

    [[nodiscard]] PartialResponse response_of(const Team& team, Index member);
    void evolve(Index member, const Budget& budget);
    void sweep(Team& team, bool polishes, const Budget& budget);
    void assign(Team& team, Index member, const Expression& expression) const;
    [[nodiscard]] double score(const Team& team) const;
    [[nodiscard]] double excess(double error) const { return error - coupling_.least_error(); }
    [[nodiscard]] double exact_excess() const;

    Problem problem_;
    const Data& data_ = problem_.data();
    Coupling& coupling_;
    std::uint64_t seed_;
    Team current_;
    Team best_;
    std::vector<Subsearch> subsearches_;
    Random random_{seed_, 0};
    Effort effort_;
    double first_error_ = kInfinity;
    Index exact_steps_ = 0;
};

}  // namespace cfr
