#include "methods/gp/subtrees.hpp"

#include <utility>

namespace cfr {

Expression random_tree(Index depth, bool full, const Context& context) {
    const std::vector<Op> functions = context.language().with_arity(1);
    const std::vector<Op> connectives = context.language().with_arity(2);
    const std::vector<Index>& inputs = context.problem.inputs;
    Random& random = context.random;
    const Index operators = length(functions) + length(connectives);
    const Index leaves = length(inputs) + 1;
    if (depth <= 0 || operators == 0 || (!full && random.below(operators + leaves) < leaves)) {
        return random.below(leaves) == 0 ? Expression::constant(random.uniform())
                                         : Expression::variable(random.pick(inputs));
    }
    const bool unary = random.below(operators) < length(functions);
    const Op op = random.pick(unary ? functions : connectives);
    Expression first = random_tree(depth - 1, full, context);
    return unary ? apply(op, std::move(first))
                 : apply(op, std::move(first), random_tree(depth - 1, full, context));
}

Expression swap_subtree(const Expression& expression, const Expression& donor, Random& random) {
    const Expression gift = donor.subtree(random.below(donor.size()));
    return expression.replaced(random.below(expression.size()), gift);
}

Expression regrow_subtree(const Expression& expression, Index depth, const Context& context) {
    const Expression fresh = random_tree(context.random.below(depth + 1), false, context);
    return expression.replaced(context.random.below(expression.size()), fresh);
}

}  // namespace cfr
