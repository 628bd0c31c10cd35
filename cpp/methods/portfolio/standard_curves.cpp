#include "methods/portfolio/standard_curves.hpp"

#include "methods/formula/starts.hpp"

namespace cfr {
namespace {

FormulaTask task_for(const Expression& curve) {
    Places places;
    for (Index i = 0; i < curve.size(); ++i) {
        if (curve.nodes[i].is_parameter()) {
            places.push_back({i});
        }
    }
    const Array unbounded = Array::Constant(length(places), kInfinity);
    return {
        {curve, places}, Vector::Constant(length(places), std::nan("")), {-unbounded, unbounded}};
}

/// Descends from the best of a few starts.
Tree fitted_from_draws(const FormulaTask& task, const Context& context) {
    Starts starts(task, context);
    Formula formula = task.formula;
    Tree best;
    for (Index draw = 0; draw < kCurveDraws; ++draw) {
        formula.assign(starts.draw());
        context.effort.spend(400.0 * real(formula.expression.size()));
        Tree tree(formula.expression);
        fit(tree, kNoFit, context, Precision::Projected);
        if (draw == 0 || tree.estimate < best.estimate) {
            best = std::move(tree);
        }
    }
    fit(best, kLongFit, context, Precision::Projected);
    return best;
}

}  // namespace

CurveSearch::CurveSearch(const Problem& problem, const SearchOptions& options,
                         const std::vector<Expression>& curves)
    : TreeSearch(problem, options) {
    for (const Expression& curve : curves) {
        if (problem.inputs.size() == 1 && problem.language().allows(curve)) {
            tasks_.push_back(
                task_for(substituted(curve, {Expression::variable(problem.inputs.front())})));
        }
    }
    best_variances_.setConstant(length(tasks_), kInfinity);
}

void CurveSearch::explore(const Budget& budget) {
    std::vector<Tree> trees(tasks_.size());
    share_out(length(trees), budget, [&](Index i, const Context& context) {
        const Tree rough = fitted_from_draws(tasks_[i], context.on(problem().screening()));
        if (rough.estimate < kInfinity && rough.variance < kNewMinimum * best_variances_[i]) {
            best_variances_[i] = rough.variance;
            trees[i] = as_standard_curve(rough.expression, context);
        }
    });
    offer_all(trees);
    ++passes_;
}

void CurveSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.same_size(best_variances_);
    archive(passes_);
}

}  // namespace cfr
