#include "methods/gp/generation.hpp"

#include <set>

#include "trees/tree_fit.hpp"

namespace cfr {

GenerationRecord record_of(const Trees& members, const Births& births, const Context& context) {
    const Loss& loss = context.loss();
    const double baseline = loss.excess(constant_tree(context).loss);
    GenerationRecord record{0.0, kInfinity, 0.0, 0, 0, 0};
    std::set<std::vector<NamedNode>> seen;
    Index finite = 0;
    for (const Tree& member : members) {
        record.duplicates += seen.insert(to_named(member.expression)).second ? 0 : 1;
        if (member.loss < kInfinity) {
            const double fitness = std::pow(loss.excess(member.loss) / baseline,
                                            loss.traits().is_sum_of_squares ? 0.5 : 1.0);
            record.mean += fitness;
            record.best = std::min(record.best, fitness);
            record.worst = std::max(record.worst, fitness);
            ++finite;
        }
    }
    record.mean /= real(finite);
    for (const Birth& birth : births) {
        record.better += birth.loss < birth.parents_loss ? 1 : 0;
        record.worse += birth.loss > birth.parents_loss ? 1 : 0;
    }
    return record;
}

const Tree& tournament(const Trees& members, Index size, Random& random) {
    CFR_CHECK(!members.empty());
    const Tree* winner = &random.pick(members);
    for (Index round = 1; round < size; ++round) {
        const Tree& other = random.pick(members);
        winner = scores_better(other, *winner) ? &other : winner;
    }
    return *winner;
}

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
