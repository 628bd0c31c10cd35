#pragma once

#include <vector>

#include "methods/gp/gp_search.hpp"
#include "methods/team/coupling.hpp"

namespace cfr {

/// Several programs of the same inputs, scored together. In a step each member in turn evolves for
/// a few generations towards what the others leave for it, and then all constants are refitted.
class TeamSearch : public Search {
public:
    /// Of `data`, only the inputs count. It and the coupling must outlive the search.
    TeamSearch(const Data& data, Coupling& coupling, Index size, const GpOptions& options);

    void step(const Budget& budget) override;
    void finish(const Budget& budget) override;
    [[nodiscard]] double finishing_work() const override;
    [[nodiscard]] Status status() const override;

    /// After `finish`.
    [[nodiscard]] std::vector<FoundTree> result() const;

    void persist(Archive& archive) override;

private:
    struct Team {
        std::vector<Expression> members;
        Matrix outputs;
        double error = kInfinity;

        void persist(Archive& archive) { archive(members, outputs, error); }
    };

    [[nodiscard]] PartialResponse response_of(const Team& team, Index member);
    void evolve(Index member, const Budget& budget);
    template <class Change>
    void sweep(Team& team, const Budget& budget, const Change& change);
    void assign(Team& team, Index member, const Expression& expression) const;
    [[nodiscard]] double score(const Team& team) const;
    [[nodiscard]] double exact_excess() const;

    const Data& data_;
    Coupling& coupling_;
    GpOptions options_;
    Team current_;
    Team best_;
    std::vector<Subsearch> subsearches_;
    Random random_;
    Effort effort_;
    double first_error_ = kInfinity;
    Index exact_steps_ = 0;
};

}  // namespace cfr
