#include "methods/fraction/population.hpp"

#include "methods/fraction/regression.hpp"

namespace cfr {
namespace {

Fraction deepened_solution(const FractionSpace& space, Index depth) {
    Fraction fraction = space.from_raw(*space.options.solution);
    const Index own = fraction.depth();
    fraction.set_depth(std::max(own, depth));
    for (Index level = own; level < fraction.depth(); ++level) {
        // A new level has 0 on every input in use, so that a local search can move them.
        for (const Index row : {fraction.h(level), fraction.g(level + 1)}) {
            fraction.active.row(row) = fraction.active.colwise().any();
        }
    }
    space.constrain(fraction);
    return fraction;
}

}  // namespace

double small_integer(Random& random) {
    const double size = real(1 + random.below(3));
    return random.sign() * size;
}

Fraction random_fraction(const FractionSpace& space, Random& random) {
    Fraction fraction = space.blank(space.dense_depth);
    const auto fill = [&](Index column) {
        for (Index row = 0; row < fraction.rows(); ++row) {
            fraction.set(row, column, small_integer(random));
        }
    };
    for (const Index input : space.inputs) {
        if (random.chance(0.5)) {
            fill(input);
        }
    }
    fill(fraction.constant());
    space.constrain(fraction);
    return fraction;
}

Population::Population(Problem problem, const SearchOptions& options, FractionOptions fraction)
    : FrontSearch(std::move(problem), options),
      space_(this->problem(), std::move(fraction)),
      agents_(1 + kAgentsPerBreadth * options.breadth),
      efforts_(agents_.size()) {
    streams_.reserve(size());
    for (Index agent = 0; agent < size(); ++agent) {
        streams_.emplace_back(options.seed, agent);
    }
}

Fraction Population::first_fraction(Index agent, Index depth, bool takes_solution,
                                    const FractionContext& context) const {
    const FractionOptions& options = space_.options;
    if (options.start == Start::Solution && takes_solution) {
        return deepened_solution(space_, depth);
    }
    Fraction fraction = options.start == Start::Constant ? space_.constant()
                                                         : random_fraction(space_, context.random);
    fraction.set_depth(std::max(fraction.depth(), depth));
    if (options.start == Start::Average) {
        const Index constant = fraction.constant();
        fraction.set(0, constant, space_.constant().coefficients(0, constant));
    } else if (options.start == Start::Regression && agent > 0) {
        fit_levels_by_regression(fraction, context.random.below(space_.dense_depth + 1), context);
    } else if (options.start == Start::Regression) {
        fraction = options.solution ? deepened_solution(space_, space_.dense_depth)
                                    : space_.blank(space_.dense_depth);
        fit_levels_by_regression(
            fraction, options.solution ? options.solution->effective_depth() : 0, context);
    }
    return fraction;
}

void Population::advance(const Budget& budget) {
    if (generation_ == 0) {
        Solution constant(space_.constant());  // Whatever else happens, there is a model to return.
        judge(constant, kInfinity, context_of(0, budget));
        offer(constant);
        parallel_for(size(), options().threads,
                     [&](Index agent) { start(agent, context_of(agent, budget)); });
        std::for_each(agents_.begin(), agents_.end(), [&](Agent& agent) { offer(agent.pocket); });
    }
    if (!space_.inputs.empty()) {
        vary(budget);
    }
    searches_locally_ = generation_++ % space_.options.local_search_every == 0;
    const auto cost = [&](Index agent) { return agents_[agent].current.fraction.active.count(); };
    parallel_for_by_cost(size(), options().threads, cost, [&](Index agent) {
        if (!budget.expired()) {
            ++agents_[agent].idle;
            improve(agents_[agent], context_of(agent, budget));
        }
    });
    for (Agent& agent : agents_) {
        if (std::exchange(agent.fresh, false)) {
            offer(agent.pocket);
        }
    }
    for (Index agent = size() - 1; agent > 0; --agent) {
        if (agents_[agent].pocket.score < agents_[leader_of(agent)].pocket.score) {
            promote(agents_[agent], agents_[leader_of(agent)]);
        }
    }
    reset_idle(budget);
    for (Effort& effort : efforts_) {
        spend(std::exchange(effort, {}));
    }
}

bool Population::has_shortest_exact(Index /*size*/, double /*work*/, Index steps) const {
    return steps > kGenerationsAfterExact;
}

void Population::persist(Archive& archive) {
    FrontSearch::persist(archive);
    front_.for_each_model([&](Solution& solution) { solution.attach(space_, archive); });
    archive(streams_, generation_);
    if (generation_ > 0) {
        archive.same_size(agents_);
        for (Agent& agent : agents_) {
            agent.pocket.attach(space_, archive);
            agent.current.attach(space_, archive);
        }
    }
}

}  // namespace cfr
