#include "methods/gp/classic_search.hpp"

namespace cfr {

void ClassicGpSearch::explore(const Budget& budget) {
    constexpr Index kDeepestRamp = 7;  // A full tree doubles with each level.
    const Context own = context(budget);
    const Index depth = std::min(own.language().most_depth, kDeepestRamp);
    const auto select = [&]() -> const Tree& {
        return tournament(members_, gp_.tournament, own.random);
    };
    Trees children;
    Births births;
    if (!members_.empty() && gp_.elitism) {
        children.push_back(*std::min_element(members_.begin(), members_.end(), scores_better));
    }
    for (Index i = length(children); i < gp_.population && !budget.expired(); ++i) {
        if (members_.empty()) {  // This is the method of ramped half-and-half.
            const Index ramp = std::min(depth, 2 + (i / 2) % std::max<Index>(depth - 1, 1));
            judge(children.emplace_back(random_tree(ramp, i % 2 == 0, own)), own);
            continue;
        }
        const Tree& parent = select();
        const Tree& other = own.random.chance(gp_.crossover_chance) ? select() : parent;
        Tree& child = children.emplace_back(
            &other == &parent ? parent.expression
                              : swap_subtree(parent.expression, other.expression, own.random));
        if (own.random.chance(gp_.mutation_chance)) {
            child.expression = regrow_subtree(child.expression, depth, own);
        }
        judge(child, own);
        births.push_back({child.loss, 0.5 * (parent.loss + other.loss)});
    }
    offer_all(children);
    if (!children.empty()) {
        members_ = std::move(children);
    }
    if (gp_.statistics) {
        records_.push_back(record_of(members_, births, OwnContext(problem(), budget)));
    }
}

}  // namespace cfr
