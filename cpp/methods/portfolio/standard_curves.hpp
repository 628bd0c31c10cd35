#pragma once

// This search fits each of the standard curves to a table of one input, from random starts.

#include "methods/formula/formula_fit.hpp"
#include "methods/portfolio/tuning.hpp"

namespace cfr {

class CurveSearch : public TreeSearch {
public:
    /// The curves are formulas of variable 0, and all their constants but the fixed are fitted.
    CurveSearch(const Problem& problem, const SearchOptions& options,
                const std::vector<Expression>& curves);

    /// Whether the data and the language leave it anything to do.
    [[nodiscard]] bool applies() const { return !tasks_.empty(); }

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    [[nodiscard]] double share_done() const override { return real(passes_) / kCurvePasses; }

    std::vector<FormulaTask> tasks_;
    Array best_variances_;  ///< For each curve, on the screening rows
    Index passes_ = 0;
};

}  // namespace cfr
