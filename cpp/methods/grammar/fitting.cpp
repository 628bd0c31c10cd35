#include "methods/grammar/fitting.hpp"

#include "expression/interval.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr::grammar {
namespace {

/// A parameter inside a factor: where the sentence keeps it, and where the expression does.
struct Inner {
    double* value;
    Index node;
    const Monomial* monomial;  ///< That it multiplies, if any
    Inside inside;
};

/// Whether it is one input that lies far from 0, as a year does.
bool is_far(const Monomial& monomial, const Scaling& scaling) {
    return monomial.size() == 1 &&
           std::abs(scaling.centre[monomial[0]]) > kFarFromZero * scaling.scale[monomial[0]];
}

class ExpressionWriter {
public:
    ExpressionWriter(Sentence& sentence, const Scaling& scaling) : scaling_(scaling) {
        expression.nodes.reserve(length_of(sentence));
        constant(1.0);
        for (Term& term : sentence.terms) {
            constant(1.0);
            times(term.monomial);
            for (Factor& each : term.factors) {
                factor(each);
            }
            put(Op::Add);
        }
    }

    Expression expression;
    std::vector<Inner> inner;

private:
    void put(Op op) { expression.nodes.push_back({op}); }
    void constant(double value, bool fixed = false) {
        expression.nodes.push_back({Op::Constant, 0, value, fixed});
    }

    void parameter(double& value, const Monomial* monomial, Inside inside) {
        inner.push_back({&value, expression.size(), monomial, inside});
        constant(std::isnan(value) ? 1.0 : value);
    }

    /// Multiplies the value on top of the stack.
    void times(const Monomial& monomial) {
        for (const std::int32_t input : monomial) {
            expression.nodes.push_back({Op::Variable, input});
            put(Op::Mul);
        }
    }

    /// Centring keeps exp(p·x) from overflowing. The term's coefficient makes up for it.
    void times_centred(std::int32_t input) {
        expression.nodes.push_back({Op::Variable, input});
        constant(scaling_.centre[input], true);
        put(Op::Sub);
        put(Op::Mul);
    }

    /// Multiplies, or divides, the value on top of the stack.
    void factor(Factor& factor) {
        const FactorKind& kind = kFactorKinds[factor.kind];
        if (kind.inside == Inside::Base) {
            expression.nodes.push_back({Op::Variable, factor.parts[0].monomial[0]});
            parameter(factor.parts[0].weight, nullptr, kind.inside);
        }
        for (std::size_t i = 0; kind.inside != Inside::Base && i < factor.parts.size(); ++i) {
            parameter(factor.parts[i].weight, &factor.parts[i].monomial, kind.inside);
            if (kind.inside == Inside::Product && is_far(factor.parts[i].monomial, scaling_)) {
                times_centred(factor.parts[i].monomial[0]);
            } else {
                times(factor.parts[i].monomial);
            }
            if (i > 0) {
                put(Op::Add);
            }
        }
        if (kind.holds_sum()) {
            kind.inside == Inside::SumAndOne ? constant(1.0, true)
                                             : parameter(factor.phase, nullptr, kind.inside);
            put(Op::Add);
        }
        if (kind.absolute) {
            put(Op::Abs);
        }
        put(kind.op);
        if (kind.op != Op::Div) {
            put(Op::Mul);
        }
    }

    const Scaling& scaling_;
};

/// Draws a start in the units of the monomial's size, of its spread, or of the data.
double draw(const Inner& inner, const Context& context) {
    const double value = kStart.draw(context.random);
    if (inner.monomial == nullptr) {
        return value;
    }
    const Scaling& scaling = context.data().scaling;
    if (inner.inside != Inside::SumAndPhase && is_far(*inner.monomial, scaling)) {
        const Index input = inner.monomial->front();
        if (inner.inside == Inside::Product) {
            return value * context.random.uniform() / scaling.scale[input];
        }
        // p·x + 1 bends within the data only if its zero is near.
        if (context.random.chance(kNearZeroChance)) {
            return -1.0 / (scaling.centre[input] + kZeroReach * value * scaling.scale[input]);
        }
    }
    double size = 1.0;
    double spread = 0.0;
    for (const std::int32_t input : *inner.monomial) {
        const double own = std::hypot(scaling.centre[input], scaling.scale[input]);
        size *= own;
        spread += square(scaling.scale[input] / own);
    }
    const double choice = context.random.uniform();
    if (choice < kStartUnits[0]) {
        return value / size * std::exp(kLogWideStart.draw(context.random));
    }
    return value / (choice < kStartUnits[1] ? size : size * std::sqrt(spread));
}

/// Removes the absolute values that the training box makes idle.
Expression without_idle_abs(Expression expression, const Box& box) {
    for (Index i = 0; i < expression.size(); ++i) {
        if (expression.nodes[i].op == Op::Abs) {
            const Interval inside = enclose(expression.subtree(i - 1), box);
            if (inside.low >= 0.0) {
                expression.nodes.erase(expression.nodes.begin() + i--);
            } else if (inside.high <= 0.0) {
                expression.nodes[i].op = Op::Neg;
            }
        }
    }
    return expression;
}

}  // namespace

void fit(RankedSentence& candidate, const Tries& tries, const Context& context) {
    const ExpressionWriter written(candidate.sentence, context.data().scaling);
    const std::vector<Inner>& inner = written.inner;
    Tree best{written.expression};
    Tree trial = best;
    TreeFitting probe(trial, context, Precision::Projected);
    const Program& program = probe.curve.program();
    Point point;
    const int starts = inner.empty() ? 1 : tries.starts;
    for (int start = 0; start < starts && (start == 0 || !context.budget.expired()); ++start) {
        const double renewed = start == 0 ? 0.0 : kRedrawnShare.draw(context.random);
        const Index surely = start == 0 ? -1 : context.random.below(length(inner));
        Expression drawn = best.expression;
        std::vector<const Inner*> open;
        for (Index i = 0; i < length(inner); ++i) {
            if (start == 0 ? std::isnan(*inner[i].value)
                           : i == surely || context.random.chance(renewed)) {
                open.push_back(&inner[i]);
            }
        }
        trial = Tree(drawn);
        double lowest = kInfinity;
        for (int i = 0; !open.empty() && i < tries.draws; ++i) {
            const double share = start + i == 0 ? kFaintShare : 1.0;
            for (const Inner* each : open) {
                drawn.nodes[each->node].value = draw(*each, context) * share;
            }
            point.parameters = program.read(drawn);
            probe.squares.evaluate(point);
            if (point.sum_of_squares < lowest) {
                lowest = point.sum_of_squares;
                trial.expression = drawn;
            }
        }
        const double variance = lowest / real(context.rows.count());
        trial.variance = kFirstVariance.clamp(std::min(variance, candidate.tree.variance));
        cfr::fit(trial, {inner.empty() ? 0 : tries.iterations, kBriefFit.tolerance}, context,
                 Precision::Projected);
        const bool recurs = std::abs(trial.estimate - best.estimate) < kProgress;
        if (trial.estimate < best.estimate) {
            best = trial;
        }
        if (recurs && start + 1 >= kLeastStarts) {
            break;
        }
    }
    for (const Inner& each : inner) {
        *each.value = best.expression.nodes[each.node].value;
    }
    const Index parameters = length(inner) + length(candidate.sentence.terms);
    const double rank = rank_of(best.variance, parameters, context.rows.count());
    candidate.rank = best.estimate < kInfinity ? rank : kInfinity;
    candidate.tree = std::move(best);
}

Tree to_judged_tree(const RankedSentence& candidate, const Context& context) {
    const Expression plain = without_idle_abs(candidate.tree.expression, context.data().box);
    std::optional<Tree> tree =
        candidate.rank < kInfinity ? make_tree(plain, context) : std::nullopt;
    if (!tree) {
        return {};
    }
    tree->variance = candidate.tree.variance;
    cfr::fit(*tree, kUsualFit, context);
    Tree pruned = *tree;
    prune(pruned, context.language().most_nodes, context);
    judge(*tree, context);
    if (pruned.expression.size() < tree->expression.size()) {
        judge(pruned, context);
    }
    return pruned.score < tree->score ? pruned : *tree;
}

}  // namespace cfr::grammar
