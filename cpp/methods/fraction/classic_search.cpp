#include "methods/fraction/classic_search.hpp"

#include "methods/fraction/local_search.hpp"

namespace cfr {
namespace {

/// As published, a fraction with so many times its pocket's error gets the smaller mutation.
constexpr Bounds kMiddlingRatio{1.2, 2.0};

void switch_on(Fraction& fraction, Index row, Index column, Random& random) {
    fraction.set(row, column, random.chance(0.5) ? 0.0 : small_integer(random));
}

/// Switches one input on or off in all terms.
void toggle_input(Fraction& fraction, const FractionSpace& space, Random& random) {
    const Index column = random.pick(space.inputs);
    const bool on = fraction.active.col(column).any();
    for (Index row = 0; row < fraction.rows(); ++row) {
        on ? fraction.clear(row, column) : switch_on(fraction, row, column, random);
    }
}

void toggle_coefficient(Fraction& fraction, const FractionSpace& space, Random& random) {
    const Index row = random.below(fraction.rows());
    const Index column = random.pick(space.inputs);
    fraction.active(row, column) ? fraction.clear(row, column)
                                 : switch_on(fraction, row, column, random);
}

/// The child has the intersection, the union or the symmetric difference of its parents' inputs.
Fraction recombine(const Fraction& a, const Fraction& b, Random& random) {
    CFR_CHECK(a.rows() == b.rows() && a.inputs() == b.inputs());
    Fraction child(a.depth(), a.inputs(), a.form);
    const Index rule = random.below(3);
    for (Index column = 0; column <= a.inputs(); ++column) {
        const bool in_a = a.active.col(column).any();
        const bool in_b = b.active.col(column).any();
        const bool kept = in_a && in_b ? rule != 2 : rule != 0;
        if (!kept && column != a.constant()) {
            continue;
        }
        for (Index row = 0; row < a.rows(); ++row) {
            const double from_a = a.coefficients(row, column);
            const double from_b = b.coefficients(row, column);
            if (a.active(row, column) && b.active(row, column)) {
                const double thirds = real(random.below(6) - 1);  // Of the way from a to b
                child.set(row, column, from_a + thirds * (from_b - from_a) / 3.0);
            } else if (a.active(row, column) || b.active(row, column)) {
                child.set(row, column, from_a + from_b);
            }
        }
    }
    return child;
}

Solution judged(Fraction fraction, const FractionContext& context) {
    Solution solution(std::move(fraction));
    judge(solution, kInfinity, context);
    return solution;
}

}  // namespace

ClassicFractionSearch::ClassicFractionSearch(const Problem& problem, const SearchOptions& options,
                                             const FractionOptions& fraction)
    : Population(
          problem.as_published(problem.objective.penalised ? fraction.delta.value_or(0.0) : 0.0),
          options, fraction) {
    CFR_CHECK(fraction.nelder_mead.has_value());
    space_.dense_depth = fraction.depth;
    space_.fixes_gauge = false;
    space_.rounds_afterwards = false;
}

void ClassicFractionSearch::start(Index index, const FractionContext& context) {
    Agent& agent = agents_[index];
    if (index > 0 && context.budget.expired()) {
        agent.current = Solution(space_.constant());
        agent.current.fraction.set_depth(space_.options.depth);
        agent.pocket = agent.current;
        return;
    }
    agent.pocket =
        judged(first_fraction(index, space_.options.depth, index == 0, context), context);
    agent.current = judged(random_fraction(space_, context.random), context);
}

void ClassicFractionSearch::vary(const Budget& /*budget*/) {
    for (Index index = 0; index < size(); ++index) {
        Agent& agent = agents_[index];
        if (Random& random = streams_[index]; random.chance(space_.options.mutation_rate)) {
            const double ratio =
                std::exp((agent.current.score - agent.pocket.score) / real(space_.data.rows()));
            const bool middling = ratio >= kMiddlingRatio.low && ratio <= kMiddlingRatio.high;
            (middling ? toggle_coefficient : toggle_input)(agent.current.fraction, space_, random);
        }
    }
    for (Index leader = 0; leader < leaders(); ++leader) {
        const Index first = 3 * leader + 1;
        const std::array<std::pair<Index, Index>, 4> pairs{
            {{leader, first + 2}, {first + 2, leader}, {first, first + 1}, {first + 1, first + 2}}};
        for (const auto& [a, b] : pairs) {
            agents_[a].current.fraction =
                recombine(agents_[a].pocket.fraction, agents_[b].current.fraction, streams_[a]);
            space_.constrain(agents_[a].current.fraction);
        }
    }
}

void ClassicFractionSearch::improve(Agent& agent, const FractionContext& context) const {
    const auto search = [&](Solution& solution) {
        if (searches_locally_) {
            fit_locally(solution, kInfinity, context);
        }
        judge(solution, kInfinity, context);
    };
    search(agent.current);
    if (agent.current.score < agent.pocket.score) {
        agent.fresh = true;
        search(agent.pocket);
        if (agent.current.score < agent.pocket.score) {
            std::swap(agent.current, agent.pocket);
        }
    }
}

void ClassicFractionSearch::reset_idle(const Budget& budget) {
    Solution& root = agents_.front().pocket;
    idle_ = root.score < best_score_ ? 0 : idle_ + 1;
    best_score_ = std::min(best_score_, root.score);
    if (idle_ >= space_.options.reset) {
        idle_ = 0;
        root = judged(random_fraction(space_, streams_.front()), context_of(0, budget));
    }
}

void ClassicFractionSearch::persist(Archive& archive) {
    Population::persist(archive);
    archive(best_score_, idle_);
    for (const Agent& agent : agents_) {
        archive.require(agent.pocket.fraction.depth() == space_.options.depth &&
                        agent.current.fraction.depth() == space_.options.depth);
    }
}

}  // namespace cfr
