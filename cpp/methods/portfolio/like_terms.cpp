#include "methods/portfolio/like_terms.hpp"

#include "expression/roundness.hpp"
#include "methods/portfolio/term_guesses.hpp"
#include "methods/portfolio/tuning.hpp"
#include "trees/pruning.hpp"

namespace cfr {
namespace {

/// Its coefficients are yet to be fitted.
Expression polynomial(int degree, Index input, const Problem& problem) {
    const Expression x = Expression::variable(input);
    const double low = problem.data().box.low[input];
    const double reach = kOriginShare * (problem.data().box.high[input] - low);
    const double centre = problem.data().scaling.centre[input];
    const Expression centred =
        x + Expression::fixed(-roundest_between(centre - reach, centre + reach));
    Expression sum = Expression::constant(0.0);
    for (int power = 1; power <= degree; ++power) {
        sum = std::move(sum) +
              0.0 * (power == 1 ? x : apply(Op::Pow, centred, Expression::fixed(power)));
    }
    return sum;
}

/// The sum with the best guess at one more term, fitted. It has no estimate if none was allowed.
Tree with_one_more(const Tree& sum, TermKind kind, Index input, const Context& context) {
    Tree best;
    for (Expression& extension : extensions_of(sum, kind, input, context)) {
        Tree trial(std::move(extension));
        if (context.language().allows(trial.expression) && !context.budget.expired()) {
            fit(trial, kNoFit, context, Precision::Projected);
        }
        if (trial.estimate < best.estimate) {
            best = std::move(trial);
        }
    }
    if (best.estimate < kInfinity) {
        fit(best, kLongFit, context, Precision::Projected);
    }
    return best;
}

/// With one input it goes on past a term that doesn't pay, since the next may make up for it.
std::vector<Tree> growing_sums(const Expression& trend, TermKind kind, Index input,
                               const Context& context) {
    std::vector<Tree> sums;
    Tree sum(trend);
    fit(sum, kNoFit, context, Precision::Projected);
    double lowest = sum.estimate;
    const int patience = context.problem.inputs.size() == 1 ? 2 : 1;
    for (int terms = 0, idle = 0;
         terms < kMostLikeTerms && idle < patience && sum.estimate < kInfinity; ++terms) {
        sum = with_one_more(sum, kind, input, context);
        idle = sum.estimate < lowest ? 0 : idle + 1;
        if (idle == 0) {
            lowest = sum.estimate;
            sums.push_back(fitted_and_judged(sum.expression, context).value_or(Tree()));
        }
    }
    return sums;
}

}  // namespace

/// Once the polynomials have had their passes, the trend is the choice or a smaller model. A new
/// choice is worth a new pass.
std::optional<Expression> LikeTermSearch::next_trend(Index input, Random& random) {
    const Index inputs = length(problem().inputs);
    if (steps_ < kPolynomialPasses * length(kTrendDegrees) && inputs == 1) {
        return polynomial(kTrendDegrees[steps_ % length(kTrendDegrees)], input, problem());
    }
    if (const double score = front().chosen().merit.score; score < last_score_ - kNewChoice) {
        last_score_ = score;
        steps_left_ = kTrendsPerInput * inputs;
    }
    if (steps_left_ == 0 && !random.chance(kLateStepChance)) {
        return std::nullopt;
    }
    steps_left_ = std::max<Index>(steps_left_ - 1, 0);
    const Tree& other = random.pick(front().entries()).model;
    const Tree& choice = front().chosen().model;
    const bool takes_other =
        other.expression.size() < choice.expression.size() && random.chance(kSmallerTrendChance);
    return (takes_other ? other : choice).expression + 0.0;
}

void LikeTermSearch::explore(const Budget& budget) {
    const Index input = problem().inputs[steps_ % length(problem().inputs)];
    const std::optional<Expression> trend = next_trend(input, context(budget).random);
    if (!trend) {
        return;
    }
    ++steps_;
    // With several inputs, the kinds that bend gently are left to the other searches.
    const TermKind last = problem().inputs.size() == 1 ? TermKind::Pole : TermKind::Kink;
    std::vector<std::vector<Tree>> found(static_cast<std::size_t>(last) + 1);
    share_out(length(found), budget, [&](Index i, const Context& context) {
        found[i] = growing_sums(*trend, static_cast<TermKind>(i), input, context);
    });
    std::for_each(found.begin(), found.end(), [&](const auto& sums) { offer_all(sums); });
}

void LikeTermSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.within(steps_, 0, Index{1'000'000'000'000});
    archive.within(steps_left_, 0, Index{1'000'000'000});
    archive(last_score_);
}

}  // namespace cfr
