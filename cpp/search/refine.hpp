#pragma once

// The last fit of any model takes more rows than the search had, and closes in on the loss itself.

#include "search/judge.hpp"

namespace cfr {

/// Descends on ever sharper surrogates, and then by the simplex if the loss is no sum of squares.
/// It takes only steps that keep the constraints, and says whether it has lowered the loss.
bool refine(Candidate& candidate, const Context& context, bool was_safe);

/// The judged model, refined as a `Kind` of candidate on all the rows that can be afforded. It
/// keeps the loss and the score that it had on the sample.
template <class Kind, class Individual, class AnyContext>
Individual refined(const Individual& given, const AnyContext& context) {
    if (context.budget.expired()) {
        return given;
    }
    const Problem& problem = context.problem;
    std::optional<Sample> more;
    if (problem.refit_rows() > context.rows.count()) {
        more.emplace(context.data(), problem.objective,
                     context.data().at_most(problem.refit_rows(), context.random));
    }
    const AnyContext wide = more ? context.on(*more) : context;
    Individual model = given;
    model.fitted_rows = more ? more->count() : 0;
    Kind candidate(model, wide);
    return refine(candidate, wide, given.safe) ? model : given;
}

/// What refining a model of this size costs, together with the other fits of a finish.
double refining_work(Index size, const Problem& problem);

}  // namespace cfr
