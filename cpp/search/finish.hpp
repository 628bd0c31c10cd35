#pragma once

#include <vector>

#include "core/budget.hpp"
#include "core/data.hpp"
#include "expression/expression.hpp"
#include "loss/objectives.hpp"
#include "search/front.hpp"

namespace cfr {

struct Finalist {
    Expression expression;  ///< In raw units
    double score;
    bool is_given = false;  ///< By the user, who must find it on the front unless it is dominated
};

/// The front that a user sees, of positions among the finalists. Each is measured as it is printed,
/// on all rows, so that a listed loss is the one that `predict` gives. The best score comes first;
/// on a large table the others are left out once the budget has expired.
Front<Index> settle(const std::vector<Finalist>& finalists, const Data& data, const Objective& kind,
                    int threads, const Budget& budget);

/// What settling finalists with so many nodes between them costs.
double settling_work(Index nodes, const Data& data);

}  // namespace cfr
