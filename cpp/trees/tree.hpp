#pragma once

// A tree is a formula in raw units, with what a search knows of it.

#include "search/judge.hpp"
#include "trees/tuning.hpp"

namespace cfr {

struct Tree : Judgement {
    Tree() = default;
    explicit Tree(Expression expression, std::uint64_t shape = 0)
        : expression(std::move(expression)), shape(shape) {}

    Expression expression;
    std::uint64_t shape = 0;
    double variance = 1.0;        ///< Of its residuals, relative to the target's
    double estimate = kInfinity;  ///< A cheap stand-in for the score
    bool is_standard = false;     ///< It was found as one of the standard curves.

    void persist(Archive& archive) {
        Judgement::persist(archive);
        archive(expression, shape, variance, estimate, is_standard);
    }
};

inline bool scores_better(const Tree& a, const Tree& b) { return a.score < b.score; }

}  // namespace cfr
