#pragma once

// The finish makes the front that a user sees. It takes each model as it is printed, so that a
// listed loss is the one that `predict` gives, and no late rewrite can break a constraint.

#include "search/judge.hpp"

namespace cfr {

struct Finalist {
    Model model;
    Judgement judgement;
    /// The user gave it, so it skips the constraints and stays on the front unless it is dominated.
    bool is_given = false;
};

struct Found {
    Model model;
    Certificate poles;
};

struct Outcome {
    Front<Found> front;
    std::vector<Front<Found>::Entry>
        rivals;  ///< Other forms that the data can't rule out, best first
};

/// Measures the finalists on all rows, the best score first. On a long table the others are left
/// out once the budget has expired.
///
/// Scores from different samples can't be compared. So if the search had only a sample, all scores
/// shift until the best has the misfit that all rows give it.
Outcome finish(std::vector<Finalist> finalists, const Context& context, int threads);

/// What finishing models with so many nodes between them costs.
double finishing_work(Index nodes, const Data& data);

}  // namespace cfr
