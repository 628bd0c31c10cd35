#pragma once

#include <vector>

#include "gp/gp_search.hpp"
#include "team/coupling.hpp"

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
    struct Lineup {
        std::vector<Expression> members;
        Matrix outputs;
        double error = kInfinity;

        void persist(Archive& archive) { archive(members, outputs, error); }
    };

    [[nodiscard]] Aim aim_of(const Lineup& lineup, Index member);
    void evolve(Index member, const Budget& budget);
    template <class Change>
    void sweep(Lineup& lineup, const Budget& budget, const Change& change);
    void assign(Lineup& lineup, Index member, const Expression& expression) const;
    [[nodiscard]] double score(const Lineup& lineup) const;
    [[nodiscard]] double exact_excess() const;

    const Data& data_;
    Coupling& coupling_;
    GpOptions options_;
    Lineup current_;
    Lineup best_;
    std::vector<Pursuit> pursuits_;
    Random random_;
    Effort effort_;
    double first_error_ = kInfinity;
    Index exact_steps_ = 0;
};

}  // namespace cfr
