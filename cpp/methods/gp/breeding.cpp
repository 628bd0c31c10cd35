#include "methods/gp/breeding.hpp"

#include "methods/gp/insertion_scorer.hpp"
#include "methods/gp/parts.hpp"

namespace cfr {
namespace {

/// Makes a·part + b as close as can be to the values that it is to stand in for.
Child matched(const Expression& part, const Array& wanted, bool with_offset,
              const Context& context) {
    const Array values = values_of(part, context);
    const double mean = with_offset ? values.mean() : 0.0;
    const double slope = ((values - mean) * wanted).sum() / (values - mean).square().sum();
    if (!std::isfinite(slope) || slope == 0.0) {
        return std::nullopt;
    }
    return with_offset ? slope * part + (wanted.mean() - slope * mean) : slope * part;
}

class Mutator {
public:
    Mutator(const Tree& parent, const Context& context) : parent_(parent), context_(context) {}

    /// The most promising of many new parts is inserted.
    Child insert_part() {
        InsertionScorer scorer(parent_, context_);
        if (!scorer.has_sites()) {
            return plain();
        }
        if (random_.chance(kWeighInputsChance)) {
            scorer.consider_inputs(kInputsWeighed);
        }
        Parts parts(host_, context_, [&] { return scorer.promising_input(); });
        for (int i = 0; i < kPartsWeighed; ++i) {
            scorer.consider(parts.random_part());
        }
        return scorer.best();
    }

    /// A new term has a pole next to the row that fits worst.
    Child pole() {
        InsertionScorer scorer(parent_, context_);
        for (int i = 0; i < kPolesWeighed && scorer.has_sites(); ++i) {
            const Index input = parts_.input();
            const double gap =
                random_.sign() * context_.data().scaling.scale[input] / real(context_.rows.count());
            const double place = context_.rows.table().full(scorer.worst_row(), input) +
                                 gap * kPoleGap.draw(random_);
            const Expression divisor = Expression::variable(input) + -place;
            scorer.consider(apply(Op::Div, Expression::constant(1.0), divisor));
        }
        return scorer.best();
    }

    /// Some terms of a sum, or any subtree, go inside a function.
    Child wrap() {
        return rewrite([&](const Expression& old, const Array& values) {
            return parts_.function_of(old, values);
        });
    }

    /// A subtree is multiplied or divided by something that is nearly constant.
    Child modulate() {
        return rewrite([&](const Expression& old, const Array& values) -> Child {
            const Index input = parts_.input();
            const Box& box = context_.data().box;
            const double reach = (box.high[input] - box.low[input]) * kZeroDistance.draw(random_);
            const double zero =
                random_.chance(0.5) ? box.low[input] - reach : box.high[input] + reach;
            const bool divides = context_.language().has(Op::Div) && random_.chance(kDivideChance);
            const Expression base = random_.chance(kCentreChance) ? old + -values.mean() : old;
            const Expression x = Expression::variable(input);
            return apply(divides ? Op::Div : Op::Mul, base,
                         random_.chance(kBareFactorChance) ? x : x + -zero);
        });
    }

    /// A subtree makes way for one of its own, perhaps inside another function.
    Child hoist() {
        return rewrite([&](const Expression& old, const Array&) -> Child {
            const auto root = varying_subtree(old, random_);
            if (!root) {
                return std::nullopt;
            }
            const Expression inner = old.subtree(*root);
            return random_.chance(kHoistWrapChance) ? parts_.function_of(inner) : inner;
        });
    }

    /// A function makes way for another, or for none.
    Child change_function() {
        std::vector<Index> roots;
        for (Index i = 0; i < host_.size(); ++i) {
            if (arity(host_.nodes[i].op) == 1) {
                roots.push_back(i);
            }
        }
        if (roots.empty()) {
            return wrap();
        }
        const Index root = random_.pick(roots);
        const Expression inner = host_.subtree(root - 1);
        const Child part = random_.chance(kNewFunctionChance) ? parts_.function_of(inner) : inner;
        const Child stand_in =
            part ? matched(*part, values_of(host_.subtree(root), context_), true, context_) : part;
        return stand_in ? host_.replaced(root, *stand_in) : stand_in;
    }

    Child change_input() {
        for (int attempt = 0; attempt < kVariableTries; ++attempt) {
            const Index i = random_.below(host_.size());
            if (host_.nodes[i].op == Op::Variable) {
                const Scaling& scaling = context_.data().scaling;
                const Index from = host_.nodes[i].input;
                const Index to = parts_.input();
                const Expression other = Expression::variable(to);
                const double slope = scaling.scale[from] / scaling.scale[to];
                const double offset = scaling.centre[from] - slope * scaling.centre[to];
                return host_.replaced(
                    i, random_.chance(kUnscaledChance) ? other : slope * other + offset);
            }
        }
        return std::nullopt;
    }

    /// A subtree makes way for its mean.
    Child cut() {
        return replace_subtree([&](const Expression& old) {
            return Expression::constant(values_of(old, context_).mean());
        });
    }

    /// A subtree gets an offset, which is a new site.
    Child offset() {
        return replace_subtree([&](const Expression& old) {
            return old + kOffsetShare * random_.sign() * values_of(old, context_).abs().mean();
        });
    }

    Child plain() { return regrow_subtree(host_, kRegrownDepth, context_); }

private:
    template <class Change>
    Child replace_subtree(const Change& change) {
        const auto root = varying_subtree(host_, random_);
        return root ? Child(host_.replaced(*root, change(host_.subtree(*root)))) : std::nullopt;
    }

    /// Puts a matched stand-in in the place of a random subtree, or of some of its terms.
    template <class Change>
    Child rewrite(const Change& change) {
        const auto root =
            random_.chance(kWholeTreeChance) ? host_.size() - 1 : varying_subtree(host_, random_);
        if (!root) {
            return std::nullopt;
        }
        const std::vector<Expression> terms = terms_of(host_.subtree(*root));
        const double share = kTermShare.draw(random_);
        const Index surely = random_.below(length(terms));
        Expression taken = Expression::constant(0.0);
        Expression left = Expression::constant(0.0);
        for (Index i = 0; i < length(terms); ++i) {
            Expression& side = i == surely || random_.chance(share) ? taken : left;
            side = std::move(side) + terms[i];
        }
        const Array values = values_of(taken, context_);
        const Child part = change(taken, values);
        const bool with_offset = part && (length(terms) > 1 || random_.chance(kOffsetChance));
        const Child stand_in = part ? matched(*part, values, with_offset, context_) : part;
        return stand_in ? host_.replaced(*root, *stand_in + left) : stand_in;
    }

    const Tree& parent_;
    const Context& context_;
    const Expression& host_ = parent_.expression;
    Random& random_ = context_.random;
    Parts parts_{host_, context_, [this] { return random_.pick(context_.problem.inputs); }};
};

}  // namespace

Child cross(const Tree& parent, const Tree& donor, const Context& context) {
    Random& random = context.random;
    if (!context.language().is_affine()) {
        return swap_subtree(parent.expression, donor.expression, random);
    }
    InsertionScorer scorer(parent, context);
    for (int i = 0; i < kSubtreesWeighed && scorer.has_sites(); ++i) {
        if (const auto root = varying_subtree(donor.expression, random)) {
            scorer.consider(donor.expression.subtree(*root));
        }
    }
    return scorer.best();
}

Child mutate(const Tree& parent, const Context& context) {
    Mutator mutator(parent, context);
    if (!context.language().is_affine()) {
        return mutator.plain();
    }
    return parent.expression.size() == 1
               ? mutator.insert_part()
               : (mutator.*context.random.pick_weighted(kMutations<Mutator>).move)();
}

}  // namespace cfr
