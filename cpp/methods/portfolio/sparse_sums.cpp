#include "methods/portfolio/sparse_sums.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "eval/interpreter.hpp"
#include "linalg/subset.hpp"
#include "methods/portfolio/transformation.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr Index kSumsInStep = 4;
constexpr Index kMostGroups = 10;
constexpr int kHighestDegree = 8;
constexpr Index kMostSumRows = 400;

/// A factor, or a product of them.
struct Product {
    Expression expression;
    Array values;
    int degree = 0;
    Index next_input = 0;  ///< Factors come in the order of their inputs, one for each
};

/// Each input's possible factors: its powers, alone or with one kind of function.
std::vector<std::vector<Product>> draw_factors(const Data& data, const Context& context) {
    Random& random = context.random;
    const Language& language = context.language();
    const bool divides = language.has(Op::Div) && random.chance(0.6);
    const bool roots = language.has(Op::Sqrt) && random.chance(0.25);
    const bool waves = random.chance(0.6);
    const bool curves = random.chance(0.2);
    const Op unsquared = random.chance(0.5) ? Op::Sin : Op::Cos;  // Their squares add up to 1.
    std::vector<std::vector<Product>> all(data.inputs.cols());
    for (Index i = 0; i < length(all); ++i) {
        const auto add = [&](const Expression& factor, int degree) {
            if (Array values = evaluate(factor, data.inputs); values.allFinite()) {
                all[i].push_back({factor, std::move(values), degree, i + 1});
            }
        };
        const Expression input = Expression::variable(i);
        const bool positive = data.box.low[i] > 0.0;
        for (int power = divides && positive ? -4 : 1; power <= 5; ++power) {
            if (power != 0) {
                add(apply(Op::Pow, input, Expression::fixed(power)), std::abs(power));
            }
        }
        const auto add_function = [&](Op op, int degree) {
            if (language.has(op)) {
                add(apply(op, input), degree);
                if (op != unsquared) {
                    add(apply(Op::Square, apply(op, input)), degree + 1);
                }
                add(apply(op, input) * input, degree + 1);
                if (divides) {
                    add(apply(Op::Div, Expression::fixed(1.0), apply(op, input)), degree + 1);
                }
            }
        };
        if (roots && positive) {
            add_function(Op::Sqrt, 1);
        }
        if (const double width = data.box.high[i] - data.box.low[i];
            waves && width > 0.8 && width < 30.0) {
            add_function(Op::Cos, 1);
            add_function(Op::Sin, 1);
            if (divides && language.has(Op::Sin) && language.has(Op::Cos)) {
                add(apply(Op::Div, apply(Op::Sin, input), apply(Op::Cos, input)), 2);
                add(apply(Op::Div, apply(Op::Cos, input), apply(Op::Sin, input)), 2);
            }
        }
        if (curves) {
            add_function(positive && random.chance(0.5) ? Op::Log : Op::Exp, 2);
        }
    }
    return all;
}

/// The products of lowest degree.
std::vector<Product> dictionary(const std::vector<std::vector<Product>>& factors, Index rows,
                                Index most) {
    std::vector<Product> products{{Expression::fixed(1.0), Array::Ones(rows)}};
    for (int degree = 1; degree <= kHighestDegree; ++degree) {
        for (Index known = length(products), i = 0; i < known; ++i) {
            for (Index input = products[i].next_input; input < length(factors); ++input) {
                for (const Product& factor : factors[input]) {
                    if (products[i].degree + factor.degree == degree && length(products) < most) {
                        products.push_back({products[i].expression * factor.expression,
                                            products[i].values * factor.values, degree, input + 1});
                    }
                }
            }
        }
    }
    return products;
}

/// target·(1 - q) = p is linear in the coefficients of both sums, and gives p/(1 - q).
Expression best_sum(const Data& data, const PartialResponse& response, const Context& context) {
    const bool rational = context.language().has(Op::Div) && context.random.chance(0.4);
    const auto most = std::lround(std::exp(context.random.uniform(3.0, rational ? 5.5 : 6.3)));
    const std::vector<Product> products =
        dictionary(draw_factors(data, context), data.rows(), most);
    const Index count = length(products);
    const Array root_weight = (response.weight / response.weight.mean()).sqrt();
    Matrix columns(data.rows(), rational ? 2 * count - 1 : count);
    Array prices(columns.cols());
    for (Index i = 0; i < columns.cols(); ++i) {
        const Product& product = products[i < count ? i : i - count + 1];
        columns.col(i) =
            product.values * root_weight * (i < count ? Array::Ones(data.rows()) : response.target);
        prices[i] = 8.0 + 3.0 * product.degree;
    }
    columns = columns.array().isFinite().select(columns, 0.0);
    context.effort.spend(real(columns.size()) * 2.0 + 200.0 * real(count));
    const Subset subset =
        choose_subset(columns, response.target * root_weight, prices, count, context.effort);
    Expression top = Expression::constant(0.0);
    Expression bottom = Expression::fixed(1.0);
    for (Index k = 0; k < length(subset.columns); ++k) {
        const Index i = subset.columns[k];
        Expression& sum = i < count ? top : bottom;
        sum =
            std::move(sum) + (i < count ? subset.weights[k] * products[i].expression
                                        : -subset.weights[k] * products[i - count + 1].expression);
    }
    return apply(Op::Div, std::move(top), bottom);
}

std::optional<Tree> try_a_transformation(const Tree& best, const Context& context) {
    const Context screening = context.on(context.problem.screening());
    // A user's loss must see all rows even at a screening.
    const std::optional<TransformedProblem> posed =
        screening.rows.count() <= kMostSumRows
            ? draw_transformation(best, screening.rows, true, context)
            : std::nullopt;
    if (!posed || length(posed->transformation.reduction.groups) > kMostGroups) {
        return std::nullopt;
    }
    const DerivedInputs groups(posed->transformation.reduction.groups, screening.rows.inputs());
    std::optional<Tree> tree =
        groups.finite()
            ? make_tree(
                  posed->transformation.around(best_sum(groups.data(), posed->response, context)),
                  context)
            : std::nullopt;
    if (!tree || tree->expression.size() - kSpareCoefficientNodes > context.language().most_nodes) {
        return std::nullopt;
    }
    fit(*tree, kGlanceFit, screening);
    // A smaller tree is of use to the others even if it fits worse.
    const double slack = tree->expression.size() < best.expression.size() ? 10.0 : 1.2;
    return tree->variance < slack * best.variance + 1e-20
               ? fitted_and_judged(tree->expression, context)
               : std::nullopt;
}

}  // namespace

void SparseSumSearch::explore(const Budget& budget) {
    std::vector<std::optional<Tree>> found(kSumsInStep * options().breadth);
    share_out(length(found), budget, [&](Index i, const Context& context) {
        found[i] = try_a_transformation(front().chosen().model, context);
    });
    for (const std::optional<Tree>& tree : found) {
        if (tree) {
            offer(*tree);
        }
    }
}

}  // namespace cfr
