#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "portfolio/view.hpp"

namespace cfr {

/// Gives one view of the problem after another a short search of its own.
class RecastingSearch : public TreeSearch {
public:
    RecastingSearch(const Data& data, const TreeOptions& options, SearchMaker maker);

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    void recast(const Bench& bench);
    bool pose();

    SearchMaker maker_;
    TreeRows rows_;
    View view_;
    std::unique_ptr<DerivedInputs> inputs_;
    std::optional<Pursuit> pursuit_;
    Index most_nodes_ = 0;
    Index views_ = 0;
    double work_left_ = 0.0;                   ///< For this view
    double marked_score_ = kInfinity;          ///< The pursuit's own, when it last earned more work
    std::unordered_map<Index, double> taken_;  ///< Its score of each size that has been taken over
};

}  // namespace cfr
