#include "methods/gp/breeding.hpp"

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "methods/gp/insertion_scorer.hpp"
#include "methods/gp/parts.hpp"
#include "methods/gp/subtrees.hpp"

namespace cfr {
namespace {

constexpr Index kInputsWeighed = 6;
constexpr Index kPartsWeighed = 10;
constexpr Index kSubtreesWeighed = 8;

using Child = std::optional<Expression>;

/// a·part + b, as close as can be to the values that it is to stand in for.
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
    Mutator(const Tree& parent, const Context& context)
        : parent_(parent),
          host_(parent.expression),
          context_(context),
          random_(context.random),
          parts_(host_, context, [this] { return random_.pick(context_.problem.inputs); }) {}

    /// The most promising of many new parts, at its most promising site.
    Child graft() {
        InsertionScorer scorer(parent_, context_);
        if (!scorer.has_sites()) {
            return plain();
        }
        if (random_.chance(0.6)) {
            scorer.consider_inputs(kInputsWeighed);
        }
        Parts parts(host_, context_, [&] { return scorer.promising_input(); });
        for (int i = 0; i < kPartsWeighed; ++i) {
            const Expression part = parts.random_part();
            scorer.consider(scorer.random_site(), part);
        }
        return scorer.best();
    }

    /// A term with a pole next to the row that fits worst.
    Child pole() {
        InsertionScorer scorer(parent_, context_);
        for (int i = 0; i < 8 && scorer.has_sites(); ++i) {
            const Index input = parts_.input();
            const double gap =
                random_.sign() * context_.data().scaling.scale[input] / real(context_.rows.count());
            const double place = context_.rows.table().full(scorer.worst_row(), input) +
                                 gap * random_.uniform(0.1, 2.0);
            scorer.consider(scorer.random_site(), apply(Op::Div, Expression::constant(1.0),
                                                        Expression::variable(input) + -place));
        }
        return scorer.best();
    }

    /// Some terms of a sum, or any subtree, go inside a function.
    Child wrap() {
        return rewrite(
            [&](const Expression& old, const Array& values) { return parts_.bent(old, values); });
    }

    /// A subtree is multiplied or divided by something that is nearly constant.
    Child modulate() {
        return rewrite([&](const Expression& old, const Array& values) -> Child {
            const Index input = parts_.input();
            const Box& box = context_.data().box;
            const double reach = (box.high[input] - box.low[input]) * random_.uniform(0.3, 3.0);
            const double zero =
                random_.chance(0.5) ? box.low[input] - reach : box.high[input] + reach;
            const Op op =
                context_.language().has(Op::Div) && random_.chance(0.4) ? Op::Div : Op::Mul;
            const Expression base = random_.chance(0.3) ? old + -values.mean() : old;
            return apply(op, base,
                         random_.chance(0.2) ? Expression::variable(input)
                                             : Expression::variable(input) + -zero);
        });
    }

    /// A subtree makes way for one of its own, perhaps inside another function.
    Child hoist() {
        return rewrite([&](const Expression& old, const Array&) -> Child {
            const auto root = Parts::varying_subtree(old, random_);
            if (!root) {
                return std::nullopt;
            }
            const Expression inner = old.subtree(*root);
            return random_.chance(0.4) ? parts_.bent(inner, values_of(inner, context_)) : inner;
        });
    }

    /// A function makes way for another, or for none.
    Child refunction() {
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
        const Child part =
            random_.chance(0.8) ? parts_.bent(inner, values_of(inner, context_)) : inner;
        const Child stand_in =
            part ? matched(*part, values_of(host_.subtree(root), context_), true, context_) : part;
        return stand_in ? host_.replaced(root, *stand_in) : stand_in;
    }

    Child change_input() {
        Expression child = host_;
        for (int attempt = 0; attempt < 20; ++attempt) {
            const Index i = random_.below(host_.size());
            if (host_.nodes[i].op == Op::Variable) {
                const Expression other = Expression::variable(parts_.input());
                const Scaling& scaling = context_.data().scaling;
                const Index from = host_.nodes[i].input;
                const Index to = other.nodes[0].input;
                const double slope = scaling.scale[from] / scaling.scale[to];
                return host_.replaced(
                    i, random_.chance(0.3)
                           ? other
                           : slope * other + (scaling.centre[from] - slope * scaling.centre[to]));
            }
        }
        return std::nullopt;
    }

    /// A subtree makes way for its mean.
    Child cut() {
        const auto root = Parts::varying_subtree(host_, random_);
        return root ? Child(host_.replaced(
                          *root,
                          Expression::constant(values_of(host_.subtree(*root), context_).mean())))
                    : std::nullopt;
    }

    /// A subtree gets an offset, which is a new site.
    Child offset() {
        const auto root = Parts::varying_subtree(host_, random_);
        if (!root) {
            return std::nullopt;
        }
        const Expression old = host_.subtree(*root);
        return host_.replaced(*root,
                              old + 0.02 * random_.sign() * values_of(old, context_).abs().mean());
    }

    Child plain() { return regrow_subtree(host_, 2, context_); }

private:
    /// Puts a matched stand-in in the place of a random subtree, or of some of its terms.
    template <class Change>
    Child rewrite(const Change& change) {
        const auto root =
            random_.chance(0.3) ? host_.size() - 1 : Parts::varying_subtree(host_, random_);
        if (!root) {
            return std::nullopt;
        }
        const std::vector<Expression> terms = terms_of(host_.subtree(*root));
        const double share = random_.uniform(0.1, 1.3);
        const Index surely = random_.below(length(terms));
        Expression taken = Expression::constant(0.0);
        Expression left = Expression::constant(0.0);
        for (Index i = 0; i < length(terms); ++i) {
            Expression& side = i == surely || random_.chance(share) ? taken : left;
            side = std::move(side) + terms[i];
        }
        const Array values = values_of(taken, context_);
        const Child part = change(taken, values);
        const Child stand_in =
            part ? matched(*part, values, length(terms) > 1 || random_.chance(0.7), context_)
                 : part;
        return stand_in ? host_.replaced(*root, *stand_in + left) : stand_in;
    }

    const Tree& parent_;
    const Expression& host_;
    const Context& context_;
    Random& random_;
    Parts parts_;
};

struct Mutation {
    Child (Mutator::*make)();
    double weight;
};

constexpr std::array<Mutation, 10> kMutations{{
    {&Mutator::graft, 4.0},
    {&Mutator::wrap, 1.3},
    {&Mutator::modulate, 1.0},
    {&Mutator::hoist, 0.7},
    {&Mutator::refunction, 0.7},
    {&Mutator::change_input, 0.5},
    {&Mutator::cut, 1.3},
    {&Mutator::offset, 0.4},
    {&Mutator::pole, 0.1},
    {&Mutator::plain, 0.2},
}};

}  // namespace

Child cross(const Tree& parent, const Tree& donor, const Context& context) {
    Random& random = context.random;
    if (!context.language().is_affine()) {
        return swap_subtree(parent.expression, donor.expression, random);
    }
    InsertionScorer scorer(parent, context);
    for (int i = 0; i < kSubtreesWeighed && scorer.has_sites(); ++i) {
        if (const auto root = Parts::varying_subtree(donor.expression, random)) {
            scorer.consider(scorer.random_site(), donor.expression.subtree(*root));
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
               ? mutator.graft()
               : (mutator.*context.random.pick_weighted(kMutations).make)();
}

}  // namespace cfr
