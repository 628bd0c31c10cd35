#include "methods/fraction/fraction_search.hpp"

#include "methods/fraction/local_search.hpp"
#include "methods/fraction/mutation.hpp"
#include "methods/fraction/regression.hpp"

namespace cfr {
namespace {

/// A criterion that the user has named takes the place of our prices.
Prices prices_for(const Objective& objective, std::optional<double> delta) {
    Prices named;
    named.input_share = objective.penalised ? delta.value_or(0.0) : 0.0;
    named.minds_poles = true;
    return delta || objective.traits.is_akaike ? named : kFractionPrices;
}

}  // namespace

FractionSearch::FractionSearch(const Problem& problem, const SearchOptions& options,
                               const FractionOptions& fraction)
    : Population(problem.with(prices_for(problem.objective, fraction.delta), kFractionSampling),
                 options, fraction) {}

void FractionSearch::start(Index index, const FractionContext& context) {
    Agent& agent = agents_[index];
    if (index > 0 && context.budget.expired()) {
        agent.pocket = agent.current = with_barrier(space_.constant());
        return;
    }
    const std::vector<Model>& seeds = options().seeds;
    const bool is_seeded = index < length(seeds) && seeds[index].fraction;
    agent.current = with_barrier(is_seeded ? space_.from_raw(*seeds[index].fraction)
                                           : first_fraction(index, 0, true, context));
    agent.pocket = Solution(agent.current.fraction);
    normalise(agent.pocket.fraction, space_);
    judge_with_barrier(agent.pocket, kInfinity, context);
    if (!(agent.pocket.score < kInfinity)) {
        agent.pocket = with_barrier(space_.constant());
        judge(agent.pocket, kInfinity, context);
    }
}

/// This runs apart from the local searches, since it reads other agents' pockets.
void FractionSearch::vary(const Budget& budget) {
    parallel_for(size(), options().threads, [&](Index agent) {
        // A start gets its local search first.
        const bool is_start =
            generation_ == 0 && (agent == 0 || space_.options.start != Start::Constant);
        if (!is_start && !budget.expired()) {
            vary(agents_[agent].current, context_of(agent, budget));
        }
    });
}

void FractionSearch::vary(Solution& current, const FractionContext& context) const {
    Random& random = context.random;
    const Index most_depth = space_.options.depth;
    if (most_depth > 0 && random.chance(kPoleChance)) {
        if (random.chance(0.5)) {
            current = Solution(space_.constant());
        }
        current.barrier = {};
        current.fraction.set_depth(std::min(current.fraction.depth(), most_depth - 1));
        do {
            add_level_by_regression(current.fraction, context);
            fit(current, random.chance(0.5) ? kPoleFit : Thoroughness{}, context);
        } while (current.fraction.depth() < most_depth && random.chance(0.5) &&
                 !context.budget.expired());
    } else if (random.chance(kCrossChance)) {
        current.fraction = cross(current.fraction, random.pick(agents_).pocket.fraction, random);
    } else if (!random.chance(kRestChance)) {
        mutate(current.fraction, context);
        if (random.chance(space_.options.mutation_rate)) {
            mutate(current.fraction, context);
        }
    }
}

void FractionSearch::improve(Agent& agent, const FractionContext& context) const {
    if (!searches_locally_) {
        return;  // Changes pile up until the next local search.
    }
    local_search(agent.current, agent.pocket.score, context);
    if (agent.current.score < agent.pocket.score) {
        agent.fresh = true;
        agent.idle = agent.current.score < agent.pocket.score - kProgress ? 0 : agent.idle;
        std::swap(agent.current, agent.pocket);
    }
    agent.current = agent.pocket;
}

void FractionSearch::reset_idle(const Budget& /*budget*/) {
    // Precise data has deep optima that no mutation leaves. The front keeps what was found.
    if (const Agent& root = agents_.front();
        root.idle / kStaleResets >= space_.options.reset && root.pocket.variance < kDeepOptimum) {
        const Solution constant = with_barrier(space_.constant());
        std::fill(agents_.begin(), agents_.end(), Agent{constant, constant});
    }
    for (Index index = size() - 1; index > 0; --index) {
        if (agents_[index].idle >= space_.options.reset) {
            // A new line of descent now and then keeps the population from becoming one fraction.
            const bool afresh = index >= leaders() && streams_[index].chance(kAfreshChance);
            const Solution next =
                afresh ? with_barrier(space_.constant()) : agents_[leader_of(index)].pocket;
            agents_[index] = {next, next};
        }
    }
}

std::vector<Finalist> FractionSearch::finalists(const Context& plain) {
    const FractionContext context{plain, space_};
    const FractionOptions& options = space_.options;
    if (!options.nelder_mead) {
        fill_front([&](const Solution& chosen) { return simplifications(chosen, context); });
    }
    std::vector<Solution> solutions = individuals();
    const bool refits = !options.nelder_mead && !space_.rounds_afterwards;
    if (refits) {
        // The choice also stays in the running as it is, in case other rows have raised its loss.
        solutions.insert(solutions.begin(),
                         refined<FractionCandidate>(solutions.front(), context, run_work()));
    }
    std::vector<Finalist> all = as_finalists(solutions);
    for (Finalist& finalist : all) {
        if (refits && context.loss().is_exact(finalist.judgement.loss)) {
            finalist.model = as_model(with_round_coefficients(*finalist.model.fraction,
                                                              finalist.judgement.safe, context));
        }
    }
    // The user's start stays, unless the options ask for a form that it may not have.
    if (options.solution && !options.origin && !space_.rounds_afterwards) {
        Solution given(space_.from_raw(*space_.options.solution));
        normalise(given.fraction, space_);
        judge(given, kInfinity, context);
        all.push_back({as_model(*options.solution), given, true});
    }
    return all;
}

}  // namespace cfr
