#include "gp/subtrees.hpp"

#include <utility>

namespace cfr {

Expression random_tree(Index depth, bool full, const Bench& bench) {
    const TreeTask& task = bench.task;
    Random& random = bench.random;
    const Index operators = length(task.functions) + length(task.connectives);
    const Index leaves = length(task.inputs) + 1;
    if (depth <= 0 || operators == 0 || (!full && random.below(operators + leaves) < leaves)) {
        return random.below(leaves) == 0 ? Expression::constant(random.uniform())
                                         : Expression::variable(random.pick(task.inputs));
    }
    const bool unary = random.below(operators) < length(task.functions);
    const Op op = random.pick(unary ? task.functions : task.connectives);
    Expression first = random_tree(depth - 1, full, bench);
    return unary ? apply(op, std::move(first))
                 : apply(op, std::move(first), random_tree(depth - 1, full, bench));
}

Expression swap_subtree(const Expression& expression, const Expression& donor, Random& random) {
    const Expression gift = donor.subtree(random.below(donor.size()));
    return expression.replaced(random.below(expression.size()), gift);
}

Expression regrow_subtree(const Expression& expression, Index depth, const Bench& bench) {
    const Expression fresh = random_tree(bench.random.below(depth + 1), false, bench);
    return expression.replaced(bench.random.below(expression.size()), fresh);
}

}  // namespace cfr
