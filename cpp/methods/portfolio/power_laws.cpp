#include "methods/portfolio/power_laws.hpp"

#include "trees/pruning.hpp"

namespace cfr {
namespace {

/// Draws a form and a start for its constants.
class FormSampler {
public:
    FormSampler(const std::vector<Index>& inputs, const Context& context)
        : inputs_(inputs), context_(context) {}

    /// The inputs stand over their means, so that its coefficient is its typical value.
    [[nodiscard]] Expression product(double coefficient, const Array& exponents) const {
        CFR_CHECK(exponents.size() == length(inputs_));
        Expression result = Expression::constant(coefficient);
        for (Index i = 0; i < length(inputs_); ++i) {
            const double unit = 1.0 / context_.data().scaling.centre[inputs_[i]];
            const Expression base = Expression::fixed(unit) * Expression::variable(inputs_[i]);
            result = std::move(result) * apply(Op::Pow, base, Expression::constant(exponents[i]));
        }
        return result;
    }

    /// A bracket is a power of a function of a product, or of 1 plus one or two terms.
    Expression bracket() {
        const auto alone = random_.chance(kLoneFunctionChance) ? function() : std::nullopt;
        Expression sum = alone ? *alone : Expression::fixed(1.0) + term();
        if (!alone && random_.chance(kSecondTermChance)) {
            sum = std::move(sum) + term();
        }
        const double power = random_.pick(kBracketPowers);
        if (power == 1.0) {
            return sum;
        }
        const bool fitted = random_.chance(kFittedPowerChance);
        return apply(Op::Pow, std::move(sum),
                     fitted ? Expression::constant(power) : Expression::fixed(power));
    }

private:
    Array random_exponents() {
        const double density = kExponentDensity.draw(random_);
        Array exponents(length(inputs_));
        std::generate(exponents.begin(), exponents.end(),
                      [&] { return random_.chance(density) ? random_.sign() : 0.0; });
        return exponents;
    }

    /// Its operand is a product, or one input in its own units, as an angle would be.
    std::optional<Expression> function() {
        const std::vector<Op> functions = context_.language().with_arity(1);
        const Op op = functions.empty() ? Op::Square : random_.pick(functions);
        if (describe(op).degree != 0.0) {
            return std::nullopt;  // A power of a product is a product.
        }
        if (random_.chance(kAngleChance)) {
            return apply(op, 1.0 * Expression::variable(random_.pick(context_.problem.inputs)));
        }
        const double scale = std::exp(kLogOperandSize.draw(random_));
        const double inner =
            op == Op::Exp ? random_.sign() * std::min(scale, kLargestExpOperand) : scale;
        return apply(op, product(inner, random_exponents()));
    }

    Expression term() {
        const double size = std::exp(kLogTermSize.draw(random_));
        const double coefficient = random_.chance(kNegativeTermChance) ? -0.5 * size : size;
        if (const auto curved = random_.chance(kCurvedTermChance) ? function() : std::nullopt) {
            return (random_.chance(kComplementChance) ? -1.0 : coefficient) * *curved;
        }
        return product(coefficient, random_exponents());
    }

    const std::vector<Index>& inputs_;
    const Context& context_;
    Random& random_ = context_.random;
};

bool is_fitted_exponent(const Expression& expression, Index i) {
    return expression.nodes[i].is_parameter() && expression.is_exponent(i);
}

/// Fixes the exponents at multiples of a half, the nearest first, and refits the rest in between.
/// Returns the trees along the way that keep to the language.
std::vector<Tree> with_round_exponents(Tree form, const Context& context) {
    std::vector<Tree> trees;
    fit(form, kUsualFit, context, Precision::Projected);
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
        fit(form, kUsualFit, context, Precision::Projected);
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
    std::copy_if(problem.inputs.begin(), problem.inputs.end(), std::back_inserter(positive_),
                 [&](Index input) { return problem.data().box.low[input] > 0.0; });
    leading_.setZero(length(positive_));
}

bool PowerLawSearch::applies() const {
    return problem().language().is_affine() && !positive_.empty() &&
           length(positive_) <= kMostPositiveInputs;
}

void PowerLawSearch::explore(const Budget& budget) {
    const bool first = steps_++ == 0;
    std::vector<Tree> forms(first ? 1 : kStartsInStep * options().breadth);
    share_out(length(forms), budget, [&](Index i, const Context& context) {
        FormSampler sampler(positive_, context);
        Expression& form = forms[i].expression;
        const bool keeps_exponents = context.random.chance(kUnroundedChance);
        form = sampler.product(1.0, keeps_exponents ? leading_ : leading_.round().eval());
        const int brackets = first ? 0 : 1 + int{context.random.chance(kTwoBracketsChance)};
        for (int left = brackets; left > 0; --left) {
            form = std::move(form) * sampler.bracket();
        }
        fit(forms[i], first ? kFinalFit : kLongFit, context.on(problem().screening()),
            Precision::Projected);
    });
    for (Index node = 0, i = 0; first && node < forms[0].expression.size(); ++node) {
        if (is_fitted_exponent(forms[0].expression, node)) {
            leading_[i++] = forms[0].expression.nodes[node].value;
        }
    }

    const auto misfit = [](const Tree& form) {
        return form.estimate < kInfinity ? form.variance : kInfinity;
    };
    std::stable_sort(forms.begin(), forms.end(),
                     [&](const Tree& a, const Tree& b) { return misfit(a) < misfit(b); });
    std::vector<std::vector<Tree>> rounded(
        std::min(kRoundedInStep * options().breadth, length(forms)));
    share_out(length(rounded), budget, [&](Index i, const Context& context) {
        // Rounding never lowers the error, so a form that is far behind stays there.
        const double bar = kFormSlack * front().chosen().model.variance;
        if (first || misfit(forms[i]) < std::max(bar, kAlwaysRounded)) {
            rounded[i] = with_round_exponents(forms[i], context);
        }
    });
    std::for_each(rounded.begin(), rounded.end(), [&](const auto& trees) { offer_all(trees); });
}

void PowerLawSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.same_size(leading_);
    archive(steps_);
}

}  // namespace cfr
