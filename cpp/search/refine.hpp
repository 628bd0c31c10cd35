#pragma once

// The last fit of any model takes more rows than the search had, and closes in on the loss itself.

#include "search/judge.hpp"

namespace cfr {

/// Descends on ever sharper surrogates, and then by the simplex if the loss is no sum of squares.
/// It takes only steps that keep the constraints, and says whether it has lowered the loss.
bool refine(Candidate& candidate, const Context& context, bool was_safe);

/// Whether a run of so much work can afford a pass over all rows, and has more than it refits on.
bool affords_all_rows(Index size, const Problem& problem, double run_work);

/// One step of Gauss and Newton on all rows, which only ever exist in blocks. From the fit of a
/// large sample, that lands well within a standard error of their minimum. False if it can't be
/// taken.
bool step_on_all_rows(Candidate& candidate, const std::function<Matrix(const Sample&)>& linearise,
                      const Context& context, bool was_safe);

/// The judged model, refined as a `Kind` of candidate on all the rows that can be afforded. It
/// keeps the loss and the score that it had on the sample.
template <class Kind, class Individual, class AnyContext>
Individual refined(const Individual& given, const AnyContext& context, double run_work = 0.0) {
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
    const bool has_moved = refine(candidate, wide, given.safe);
    const auto linearise = [&](const Sample& block) {
        Individual copy = model;
        const AnyContext there = context.on(block);
        Kind part(copy, there);
        part.least_squares().widen();
        return part.least_squares().linearise(part.least_squares().at(part.parameters()));
    };
    if (affords_all_rows(given.size, problem, run_work) &&
        step_on_all_rows(candidate, linearise, wide, given.safe)) {
        model.fitted_rows = context.data().counted_rows();
        return model;
    }
    return has_moved ? model : given;
}

/// What refining a model of this size costs, together with the other fits of a finish.
double refining_work(Index size, const Problem& problem, double run_work = 0.0);

}  // namespace cfr
