#include "methods/portfolio/power_laws.hpp"

#include "trees/pruning.hpp"

namespace cfr {
namespace {

/// Draws the parts of a form, with a start for their constants.
class PartSampler {
public:
    PartSampler(const LogTable& table, const Bends& bends, const Context& context)
        : table_(table), bends_(bends), language_(context.language()), random_(context.random) {}

    /// A bracket is a function of a product, or 1 plus one or two terms.
    Expression part() {
        if (language_.draws(Op::Exp) && random_.chance(kExponentialChance)) {
            return product(1.0, false);
        }
        const auto alone = random_.chance(kLoneFunctionChance) ? function(true) : std::nullopt;
        Expression sum = alone ? *alone : Expression::fixed(1.0) + term();
        if (!alone && random_.chance(kSecondTermChance)) {
            sum = std::move(sum) + term();
        }
        return apply(Op::Log, apply(Op::Abs, std::move(sum)));
    }

private:
    /// It has this value on a typical row. In a sum with 1 it may instead be -1 on the oddest row.
    Expression product(double value, bool may_cancel) {
        Array exponents(table_.input_count());
        if (random_.chance(kBendingChance)) {
            exponents = bends_.exponents(random_);
            const bool cancels = may_cancel && random_.chance(kSingularChance);
            const Index row =
                cancels ? bends_.oddest_row : random_.below(table_.logarithms().rows());
            value = (cancels ? -kNearlyOne : value) /
                    std::exp(table_.logarithms().row(row).dot(exponents.matrix()));
        } else {
            const double density = kExponentDensity.draw(random_);
            std::generate(exponents.begin(), exponents.end(),
                          [&] { return random_.chance(density) ? random_.sign() : 0.0; });
        }
        return table_.product(value, exponents);
    }

    /// A wave of one angle, or of the difference of two.
    std::optional<Expression> wave() {
        const Op op = random_.chance(0.5) ? Op::Sin : Op::Cos;
        if (table_.angles().empty() || !language_.draws(op)) {
            return std::nullopt;
        }
        const Expression& first = random_.pick(table_.angles());
        const Expression& second = random_.pick(table_.angles());
        const Expression angle = random_.pick(kAngleFactors) * first;
        return apply(op, &first != &second && random_.chance(kTwoAnglesChance)
                             ? angle + -1.0 * second
                             : angle);
    }

    std::optional<Expression> function(bool is_alone) {
        if (const auto angular = random_.chance(kAngleChance) ? wave() : std::nullopt) {
            return angular;
        }
        const std::vector<Op> functions = language_.with_arity(1);
        const Op op = functions.empty() ? Op::Square : random_.pick(functions);
        if (describe(op).degree != 0.0 || describe(op).breaks() || (is_alone && op == Op::Exp)) {
            return std::nullopt;  // A power of a product is a product.
        }
        const double scale = std::exp(kLogOperandSize.draw(random_));
        return apply(
            op,
            product(op == Op::Exp ? random_.sign() * std::min(scale, kLargestExpOperand) : scale,
                    false));
    }

    Expression term() {
        const double size = std::exp(kLogTermSize.draw(random_));
        const double coefficient = random_.chance(kNegativeTermChance) ? -0.5 * size : size;
        if (const auto curved =
                random_.chance(kCurvedTermChance) ? function(false) : std::nullopt) {
            return random_.chance(kComplementChance) ? Expression::fixed(-1.0) * *curved
                                                     : coefficient * *curved;
        }
        const auto angular = random_.chance(kWaveFactorChance) ? wave() : std::nullopt;
        return angular ? product(size, false) * *angular : product(coefficient, true);
    }

    const LogTable& table_;
    const Bends& bends_;
    const Language& language_;
    Random& random_;
};

bool is_fitted_exponent(const Expression& expression, Index i) {
    return expression.nodes[i].is_parameter() && expression.is_exponent(i);
}

/// Fixes the exponents at multiples of a half, the nearest first, and refits the rest in between.
/// Returns the trees along the way that keep to the language.
std::vector<Tree> with_round_exponents(Tree form, const Context& context) {
    std::vector<Tree> trees;
    // A close fit has weak brackets, whose constants move along a curved valley.
    const auto refit = [&] {
        fit(form, form.variance < kAlwaysRounded ? kLongFit : kUsualFit, context);
    };
    refit();
    for (const double tolerance : kRoundingTolerances) {
        bool changed = false;
        for (Index i = 0; i < form.expression.size(); ++i) {
            Node& node = form.expression.nodes[i];
            const double nearest = 0.5 * std::round(2.0 * node.value);
            if (is_fitted_exponent(form.expression, i) &&
                std::abs(node.value - nearest) < tolerance) {
                node = {Op::Constant, 0, nearest, true};
                changed = true;
            }
        }
        if (!changed || !(form.estimate < kInfinity)) {
            continue;
        }
        refit();
        std::optional<Tree> tree = make_tree(form.expression, context);
        if (tree && tree->expression.size() <= context.language().most_nodes) {
            tree->variance = form.variance;
            fit(*tree, kUsualFit, context);
            prune(*tree, context.language().most_nodes, context);
            judge(*tree, context);
            trees.push_back(std::move(*tree));
        }
    }
    return trees;
}

}  // namespace

PowerLawSearch::PowerLawSearch(const Problem& problem, const SearchOptions& options)
    : TreeSearch(problem, options) {
    const auto takes_powers = [&](Index input) {
        return problem.data().box.low[input] > 0.0 ||
               (problem.language().has(Op::Square) && length(problem.inputs) <= kMostPowerInputs &&
                (this->problem().sample().inputs().col(input).array() != 0.0).all());
    };
    std::copy_if(problem.inputs.begin(), problem.inputs.end(), std::back_inserter(inputs_),
                 takes_powers);
}

bool PowerLawSearch::applies() const {
    return problem().language().is_affine() && !inputs_.empty() &&
           length(inputs_) <= kMostPowerInputs;
}

void PowerLawSearch::prepare() {
    if (!table_) {
        bends_.emplace(table_.emplace(problem(), inputs_));
    }
}

void PowerLawSearch::explore(const Budget& budget) {
    prepare();
    const LogTable& table = *table_;
    const bool first = steps_++ == 0;
    std::vector<Tree> forms(first ? 1 : kStartsInStep * options().breadth);
    share_out(length(forms), budget, [&](Index i, const Context& context) {
        PartSampler sampler(table, *bends_, context);
        std::vector<Expression> parts;
        if (!first && context.random.chance(kTwoBracketsChance)) {
            const bool keeps = !best_parts_.empty() && context.random.chance(kKeptPartChance);
            parts.push_back(keeps ? context.random.pick(best_parts_) : sampler.part());
        }
        if (!first) {
            parts.push_back(sampler.part());
        }
        forms[i].expression = table.form(parts);
        const Context logarithmic{table.problem(), table.problem().sample(), context.random,
                                  context.effort, budget};
        fit(forms[i], kLongFit, logarithmic, Precision::Projected);
    });
    std::stable_sort(forms.begin(), forms.end(),
                     [](const Tree& a, const Tree& b) { return a.estimate < b.estimate; });
    if (forms.front().estimate < best_estimate_) {
        best_estimate_ = forms.front().estimate;
        best_parts_ = table.parts_of(forms.front().expression);
    }

    std::vector<std::vector<Tree>> rounded(
        std::min(kRoundedInStep * options().breadth, length(forms)));
    share_out(length(rounded), budget, [&](Index i, const Context& context) {
        if (!(forms[i].estimate < kInfinity)) {
            return;
        }
        Tree model(table.model(forms[i].expression));
        context.effort.spend(10.0 * real(model.expression.size() * problem().screening().count()));
        fit(model, kGlanceFit, context.on(problem().screening()));
        // Rounding never lowers the error, so a form that is far behind stays there.
        const double bar = kFormSlack * front().chosen().model.variance;
        if (model.estimate < kInfinity &&
            (first || model.variance < std::max(bar, kAlwaysRounded))) {
            rounded[i] = with_round_exponents(std::move(model), context);
        }
    });
    std::for_each(rounded.begin(), rounded.end(), [&](const auto& trees) { offer_all(trees); });
}

void PowerLawSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive(steps_, best_estimate_);
    prepare();
    const Index raw_inputs = std::exchange(archive.inputs, table_->problem().data().inputs.cols());
    archive(best_parts_);
    archive.inputs = raw_inputs;
    archive.require(std::all_of(best_parts_.begin(), best_parts_.end(),
                                [&](const Expression& part) { return table_->is_part(part); }));
}

}  // namespace cfr
