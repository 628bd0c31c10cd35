#include "methods/gp/weak_terms.hpp"

#include "methods/gp/insertion_scorer.hpp"
#include "methods/gp/parts.hpp"

namespace cfr {

std::optional<Expression> FreeFormSearch::extended(const Tree& parent,
                                                   const Context& context) const {
    // A new term joins at a constant, and rounding has fixed or dropped some.
    const std::optional<Tree> host = make_tree(parent.expression, context);
    if (!host || !context.language().is_affine()) {
        return std::nullopt;
    }
    Tree open(host->expression + 0.0);
    open.variance = parent.variance;
    InsertionScorer scorer(open, context, true);
    if (!scorer.has_sites()) {
        return std::nullopt;
    }
    scorer.consider_inputs(kInputsWeighed);
    const std::vector<Index> inputs =
        sample_of(context.problem.inputs, kPairedInputs, context.random);
    for (const Index first : inputs) {
        for (const Index second : inputs) {
            const Expression x = Expression::variable(first);
            const Expression y = Expression::variable(second);
            if (first <= second) {
                scorer.consider_term(x * y);
            }
            if (first != second && context.language().has(Op::Div)) {
                scorer.consider_term(apply(Op::Div, x, y));
            }
        }
    }
    Parts parts(open.expression, context, [&] { return scorer.promising_input(); });
    for (int i = 0; i < kWeakPartsWeighed && !context.budget.expired(); ++i) {
        scorer.consider(parts.random_part());
    }
    return scorer.best();
}

}  // namespace cfr
