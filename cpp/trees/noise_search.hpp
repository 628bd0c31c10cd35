#pragma once

// This search runs another under the noise that the data supports. Now and then it asks again what
// that noise is, and if the answer has changed it begins anew from the best models so far.

#include "search/noise.hpp"
#include "trees/tree_search.hpp"

namespace cfr {

class NoiseSearch : public ModelSearch {
public:
    using Maker = std::function<std::unique_ptr<ModelSearch>(const Problem&, const SearchOptions&)>;

    NoiseSearch(const Problem& open, SearchOptions options, Maker maker);

    void step(const Budget& budget) override;
    void finish(const Budget& budget) override;
    [[nodiscard]] double finishing_work() const override;
    [[nodiscard]] Status status() const override;
    void persist(Archive& archive) override;
    [[nodiscard]] std::vector<Model> models() const override { return leader_->search->models(); }
    [[nodiscard]] const Outcome& outcome() const override { return outcome_; }

    /// After the finish, these are the noise of the outcome and the search that has done the work.
    [[nodiscard]] const NoiseModel& noise() const { return (last_ ? last_ : leader_)->posed.model; }
    [[nodiscard]] ModelSearch& main_search() const { return *leader_->search; }

private:
    /// A search under one model of the noise.
    struct Arm {
        Arm(const NoiseSearch& owner, NoiseModel model, std::vector<Model> seeds);

        NoisyProblem posed;

        std::unique_ptr<ModelSearch> search;
        Effort counted;
    };

    void advance(Arm& arm, const Budget& budget);
    NoiseFindings examine(std::vector<Model>& pool, bool is_last, const Budget& budget);
    void reconsider(const Budget& budget);
    void persist(std::unique_ptr<Arm>& arm, Archive& archive);

    Problem open_;
    SearchOptions options_;
    Maker maker_;
    std::unique_ptr<Arm> leader_;
    std::unique_ptr<Arm> sceptic_;  ///< It tries to explain what the leader takes for noise.
    std::unique_ptr<Arm> last_;
    Outcome outcome_;
    Effort effort_;
    double next_look_ = 0.0;       ///< In units of work
    double sceptic_credit_ = 0.0;  ///< The work that it is owed
    double look_work_ = 0.0;       ///< What the last look at the noise has cost
    Index endings_ = 0;
    bool is_confirmed_ = false;  ///< The leader has come to its end, and its noise has held.
};

}  // namespace cfr
