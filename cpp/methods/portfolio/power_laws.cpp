#include "methods/portfolio/power_laws.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr Index kMostPositiveInputs = 12;
constexpr Index kStartsInStep = 16;
constexpr Index kRoundedInStep = 2;

/// Draws a form and a start for its constants.
class FormMaker {
public:
    FormMaker(const std::vector<Index>& inputs, const Context& context)
        : inputs_(inputs), context_(context), random_(context.random) {}

    /// Of the inputs over their means, so that its coefficient is its typical value.
    [[nodiscard]] Expression product(double coefficient, const Array& exponents) const {
        Expression result = Expression::constant(coefficient);
        for (Index i = 0; i < length(inputs_); ++i) {
            const Expression relative =
                Expression::fixed(1.0 / context_.data().scaling.centre[inputs_[i]]) *
                Expression::variable(inputs_[i]);
            result =
                std::move(result) * apply(Op::Pow, relative, Expression::constant(exponents[i]));
        }
        return result;
    }

    /// A function of a product, or 1 plus one or two terms; to a power.
    Expression bracket() {
        const std::optional<Expression> alone = random_.chance(0.25) ? function() : std::nullopt;
        Expression sum = alone ? *alone : Expression::fixed(1.0) + term();
        if (!alone && random_.chance(0.3)) {
            sum = std::move(sum) + term();
        }
        constexpr std::array<double, 7> kPowers{1.0, 1.0, -1.0, -1.0, 0.5, -0.5, 2.0};
        const double power = random_.pick(kPowers);
        if (power == 1.0) {
            return sum;
        }
        const bool fitted = random_.chance(0.4);
        return apply(Op::Pow, std::move(sum),
                     fitted ? Expression::constant(power) : Expression::fixed(power));
    }

private:
    Array random_exponents() {
        const double density = random_.uniform(0.0, 0.8);
        Array exponents(length(inputs_));
        std::generate(exponents.begin(), exponents.end(),
                      [&] { return random_.chance(density) ? random_.sign() : 0.0; });
        return exponents;
    }

    /// Of a product, or of one input in its own units, as an angle would be.
    std::optional<Expression> function() {
        const std::vector<Op> functions = context_.language().with_arity(1);
        const Op op = functions.empty() ? Op::Square : random_.pick(functions);
        if (describe(op).degree != 0.0) {
            return std::nullopt;  // A power of a product is a product.
        }
        if (random_.chance(0.35)) {
            return apply(op, 1.0 * Expression::variable(random_.pick(context_.problem.inputs)));
        }
        const double scale = std::exp(random_.uniform(-1.0, 1.7));
        const double inner = op == Op::Exp ? random_.sign() * std::min(scale, 1.5) : scale;
        return apply(op, product(inner, random_exponents()));
    }

    Expression term() {
        const double size = std::exp(random_.uniform(-3.0, 0.7));
        const double coefficient = random_.chance(0.4) ? -0.5 * size : size;
        if (const std::optional<Expression> curved =
                random_.chance(0.6) ? function() : std::nullopt) {
            return (random_.chance(0.3) ? -1.0 : coefficient) * *curved;
        }
        return product(coefficient, random_exponents());
    }

    const std::vector<Index>& inputs_;
    const Context& context_;
    Random& random_;
};

bool is_fitted_exponent(const Expression& expression, Index i) {
    return expression.nodes[i].is_parameter() && expression.is_exponent(i);
}

/// Fixes the exponents at multiples of a half, the nearest first, and refits the rest in between.
/// Returns the trees along the way that keep to the language.
std::vector<Tree> with_round_exponents(Tree form, const Context& context) {
    std::vector<Tree> trees;
    fit(form, kUsualFit, context, Precision::Projected);
    for (const double tolerance : {0.02, 0.06, 0.12, 0.26}) {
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
        FormMaker maker(positive_, context);
        Expression& form = forms[i].expression;
        form = maker.product(1.0, context.random.chance(0.7) ? leading_ : leading_.round().eval());
        for (int brackets = first ? 0 : (context.random.chance(0.25) ? 2 : 1); brackets > 0;
             --brackets) {
            form = std::move(form) * maker.bracket();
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
        if (first || misfit(forms[i]) < std::max(1.5 * front().chosen().model.variance, 1e-7)) {
            rounded[i] = with_round_exponents(forms[i], context);
        }
    });
    for (const std::vector<Tree>& trees : rounded) {
        offer_all(trees);
    }
}

void PowerLawSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.same_size(leading_);
    archive(steps_);
}

}  // namespace cfr
