#include "methods/fraction/population.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "methods/fraction/classic_variation.hpp"
#include "methods/fraction/fitting.hpp"
#include "methods/fraction/gauge.hpp"
#include "methods/fraction/local_search.hpp"
#include "methods/fraction/mutation.hpp"
#include "methods/fraction/regression.hpp"
#include "methods/fraction/score.hpp"

namespace cfr {
namespace {

constexpr double kGraftChance = 0.1;
constexpr double kRestChance = 0.05;   // Of going on with the pocket as it is
constexpr double kPoleChance = 0.04;   // Of trying a fraction that may have a pole
constexpr double kAfreshChance = 0.3;  // That an idle supporter starts from nothing
constexpr double kProgress = 1.0;      // The fall in score that counts as such

constexpr Index leader_of(Index agent) { return (agent - 1) / 3; }

Solution unscored(Fraction fraction, const Task& task) {
    Solution solution;
    solution.fraction = std::move(fraction);
    if (!task.options.classic) {
        solution.barrier = PoleBarrier(task.domain);
    }
    return solution;
}

/// The solution that the user gave, as deep as the preset needs it.
Fraction given_solution(const Task& task, Index depth) {
    Fraction fraction = to_search_units(*task.options.solution, task.data.scaling);
    fraction.form = task.blank(0).form;
    const Index own = fraction.effective_depth();
    fraction.set_depth(own);
    fraction.set_depth(std::max(own, depth));
    for (Index level = own; level < fraction.depth(); ++level) {
        // With 0 on every input in use, so that a local search can move them.
        for (const Index row : {fraction.h(level), fraction.g(level + 1)}) {
            fraction.active.row(row) = fraction.active.colwise().any();
        }
    }
    task.constrain(fraction);
    return fraction;
}

Fraction first_fraction(Index agent, const FractionContext& context) {
    const Task& task = context.task;
    const FractionOptions& options = task.options;
    const bool plain =
        options.start == Start::Constant || (options.start == Start::Solution && !options.classic);
    Fraction fraction = plain ? task.constant() : random_fraction(task, context.random);
    fraction.set_depth(options.classic ? options.depth : fraction.depth());
    if (options.start == Start::Average) {
        fraction.set(0, fraction.constant(), task.constant().coefficients(0, fraction.constant()));
    } else if (options.start == Start::Solution && (agent == 0 || !options.classic)) {
        fraction = given_solution(task, options.classic ? options.depth : 0);
    } else if (options.start == Start::Regression) {
        Index level = agent == 0 ? 0 : context.random.below(task.dense_depth() + 1);
        if (agent == 0) {
            fraction = options.solution ? given_solution(task, task.dense_depth())
                                        : task.blank(task.dense_depth());
        }
        if (agent == 0 && options.solution) {
            level = options.solution->effective_depth();
        }
        fit_levels_by_regression(fraction, level, context);
    }
    return fraction;
}

}  // namespace

Population::Population(const Task& task)
    : task_(task), agents_(1 + 12 * task.options.breadth), efforts_(agents_.size()) {
    streams_.reserve(size());
    for (Index agent = 0; agent < size(); ++agent) {
        streams_.emplace_back(task.options.seed, agent);
    }
}

void Population::persist(Archive& archive) {
    archive(streams_, generation_, best_score_, idle_);
    archive.same_size(efforts_);
    if (generation_ == 0) {
        return;
    }
    archive.same_size(agents_);
    for (Agent& agent : agents_) {
        for (Solution* solution : {&agent.pocket, &agent.current}) {
            solution->attach(task_, archive);
            archive.require(!task_.options.classic ||
                            solution->fraction.depth() == task_.options.depth);
        }
    }
}

FractionContext Population::context_of(Index agent, const Budget& budget) {
    return {task_, task_.sample, streams_[agent], efforts_[agent], budget};
}

Effort Population::effort() const {
    Effort total;
    for (const Effort& effort : efforts_) {
        total += effort;
    }
    return total;
}

void Population::start(Index index, const FractionContext& context) {
    Agent& agent = agents_[index];
    if (index > 0 && context.budget.expired()) {
        agent.current = unscored(task_.constant(), task_);
        agent.current.fraction.set_depth(task_.options.classic ? task_.options.depth : 0);
        agent.pocket = agent.current;
        return;
    }
    agent.current = unscored(first_fraction(index, context), task_);
    agent.pocket = agent.current;
    if (task_.options.classic) {
        agent.current = unscored(random_fraction(task_, context.random), task_);
        judge(agent.current, kInfinity, context);
    } else {
        normalise(agent.pocket.fraction, task_);
        agent.pocket.barrier = {};
    }
    judge(agent.pocket, kInfinity, context);
    if (!task_.options.classic && !(agent.pocket.score < kInfinity)) {
        agent.pocket = unscored(task_.constant(), task_);
        judge(agent.pocket, kInfinity, context);
    }
}

std::vector<Solution> Population::advance(const Budget& budget) {
    const FractionOptions& options = task_.options;
    if (generation_ == 0) {
        parallel_for(size(), options.threads,
                     [&](Index agent) { start(agent, context_of(agent, budget)); });
    }
    std::vector<Solution> found;
    for (Index agent = 0; generation_ == 0 && agent < size(); ++agent) {
        found.push_back(agents_[agent].pocket);
    }
    if (!task_.inputs.empty() && options.classic) {
        vary_classically();
    } else if (!task_.inputs.empty()) {
        // Apart from the local searches, since this reads other agents' pockets.
        parallel_for(size(), options.threads,
                     [&](Index agent) { vary(agent, context_of(agent, budget)); });
    }
    const bool search = generation_ % options.local_search_every == 0;
    ++generation_;
    const auto cost = [&](Index agent) { return agents_[agent].current.fraction.active.count(); };
    parallel_for_by_cost(size(), options.threads, cost, [&](Index agent) {
        if (!budget.expired()) {
            improve(agents_[agent], search, context_of(agent, budget));
        }
    });
    for (const Agent& agent : agents_) {
        if (agent.fresh) {
            found.push_back(agent.pocket);
        }
    }
    promote();
    reset_idle(budget);
    return found;
}

void Population::vary_classically() {
    const double rows = real(task_.sample.rows());
    for (Index index = 0; index < size(); ++index) {
        Agent& agent = agents_[index];
        Random& random = streams_[index];
        if (random.chance(task_.options.mutation_rate)) {
            const double ratio = std::exp((agent.current.score - agent.pocket.score) / rows);
            const bool middling = ratio >= 1.2 && ratio <= 2.0;
            (middling ? toggle_coefficient : toggle_input)(agent.current.fraction, task_, random);
        }
    }
    for (Index leader = 0; leader < leaders(); ++leader) {
        const Index first = 3 * leader + 1;
        const std::array<std::pair<Index, Index>, 4> pairs{
            {{leader, first + 2}, {first + 2, leader}, {first, first + 1}, {first + 1, first + 2}}};
        for (const auto& [a, b] : pairs) {
            agents_[a].current.fraction =
                recombine(agents_[a].pocket.fraction, agents_[b].current.fraction, streams_[a]);
            task_.constrain(agents_[a].current.fraction);
        }
    }
}

void Population::vary(Index index, const FractionContext& context) {
    Solution& current = agents_[index].current;
    Random& random = context.random;
    const Index most_depth = task_.options.depth;
    if (context.budget.expired()) {
        return;
    }
    if (generation_ == 0 && (index == 0 || task_.options.start != Start::Constant)) {
        return;  // A start gets its local search first.
    }
    if (most_depth > 0 && random.chance(kPoleChance)) {
        const bool afresh = random.chance(0.5);
        if (afresh) {
            current = unscored(task_.constant(), task_);
        }
        current.barrier = {};
        current.fraction.set_depth(std::min(current.fraction.depth(), most_depth - 1));
        do {
            add_level_by_regression(current.fraction, context);
            fit(current, {random.chance(0.5) ? 6 : 0, 0.5}, context);
        } while (current.fraction.depth() < most_depth && random.chance(0.5) &&
                 !context.budget.expired());
    } else if (random.chance(kGraftChance)) {
        current.fraction = graft(current.fraction, random.pick(agents_).pocket.fraction, random);
    } else if (!random.chance(kRestChance)) {
        mutate(current.fraction, context);
        if (random.chance(task_.options.mutation_rate)) {
            mutate(current.fraction, context);
        }
    }
}

void Population::improve(Agent& agent, bool search, const FractionContext& context) const {
    const bool classic = task_.options.classic;
    agent.fresh = false;
    ++agent.idle;
    if (search) {
        local_search(agent.current, agent.pocket.score, context);
    } else if (classic) {
        judge(agent.current, kInfinity, context);
    } else {
        return;  // Changes pile up until the next local search.
    }
    if (agent.current.score < agent.pocket.score) {
        agent.fresh = true;
        agent.idle = agent.current.score < agent.pocket.score - kProgress ? 0 : agent.idle;
        if (classic && search) {
            local_search(agent.pocket, kInfinity, context);
        }
        if (agent.current.score < agent.pocket.score) {
            std::swap(agent.current, agent.pocket);
        }
    }
    if (!classic) {
        agent.current = agent.pocket;
    }
}

void Population::promote() {
    for (Index index = size() - 1; index > 0; --index) {
        Agent& supporter = agents_[index];
        Agent& leader = agents_[leader_of(index)];
        if (supporter.pocket.score < leader.pocket.score) {
            task_.options.classic ? std::swap(supporter.pocket, leader.pocket)
                                  : std::swap(supporter, leader);
        }
    }
}

void Population::reset_idle(const Budget& budget) {
    const Index patience = task_.options.reset;
    if (task_.options.classic) {
        Solution& root = agents_.front().pocket;
        idle_ = root.score < best_score_ ? 0 : idle_ + 1;
        best_score_ = std::min(best_score_, root.score);
        if (idle_ >= patience) {
            idle_ = 0;
            root = unscored(random_fraction(task_, streams_.front()), task_);
            judge(root, kInfinity, context_of(0, budget));
        }
        return;
    }
    for (Index index = size() - 1; index > 0; --index) {
        if (agents_[index].idle >= patience) {
            // A new line of descent now and then keeps the population from becoming one fraction.
            const bool afresh = index >= leaders() && streams_[index].chance(kAfreshChance);
            const Solution next =
                afresh ? unscored(task_.constant(), task_) : agents_[leader_of(index)].pocket;
            agents_[index] = {next, next};
        }
    }
}

}  // namespace cfr
