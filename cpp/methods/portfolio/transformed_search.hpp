#pragma once

// This search gives one transformation of the problem after another a short search of its own.

#include "methods/portfolio/transformation.hpp"

namespace cfr {

class TransformedSearch : public TreeSearch {
public:
    TransformedSearch(const Problem& problem, const SearchOptions& options, SearchMaker maker);

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    void transform(const Context& context);
    bool set_up();

    SearchMaker maker_;
    Sample rows_;
    Transformation transformation_;
    std::unique_ptr<DerivedInputs> inputs_;
    std::optional<Subsearch> subsearch_;
    Index most_nodes_ = 0;
    Index tried_ = 0;
    double work_left_ = 0.0;           ///< For this transformation
    double marked_score_ = kInfinity;  ///< The subsearch's own, when it last earned more work
    std::unordered_map<Index, double> taken_;  ///< Its score of each size that has been taken over
};

}  // namespace cfr
