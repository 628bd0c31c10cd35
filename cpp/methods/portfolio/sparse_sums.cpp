#include "methods/portfolio/sparse_sums.hpp"

#include "eval/interpreter.hpp"
#include "linalg/subset.hpp"
#include "methods/portfolio/transformation.hpp"
#include "trees/pruning.hpp"

namespace cfr {
namespace {

/// A factor, or a product of them.
struct Product {
    Expression expression;
    Array values;
    int degree = 0;
    Index next_input = 0;  ///< Factors come in the order of their inputs, one for each
};

using Products = std::vector<Product>;

/// Draws each input's possible factors: its powers, alone or with one kind of function.
std::vector<Products> draw_factors(const Data& data, bool is_polynomial, const Context& context) {
    Random& random = context.random;
    const Language& language = context.language();
    const bool divides =
        !is_polynomial && language.has(Op::Div) && random.chance(kNegativePowersChance);
    const bool roots = !is_polynomial && language.has(Op::Sqrt) && random.chance(kRootsChance);
    const bool waves = !is_polynomial && random.chance(kWavesChance);
    const bool curves = !is_polynomial && random.chance(kExpOrLogChance);
    const Op unsquared = random.chance(0.5) ? Op::Sin : Op::Cos;  // Their squares add up to 1.
    std::vector<Products> all(data.inputs.cols());
    for (Index i = 0; i < length(all); ++i) {
        const auto add = [&](const Expression& factor, int degree) {
            if (Array values = evaluate(factor, data.inputs); values.allFinite()) {
                all[i].push_back({factor, std::move(values), degree, i + 1});
            }
        };
        const Expression input = Expression::variable(i);
        const bool positive = data.box.low[i] > 0.0;
        for (int power = divides && positive ? kLowestPower : 1; power <= kHighestPower; ++power) {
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
        const double width = data.box.high[i] - data.box.low[i];
        if (waves && width > kAngleWidth.low && width < kAngleWidth.high) {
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

/// Lists the products of lowest degree.
Products dictionary(const std::vector<Products>& factors, Index rows, Index most) {
    Products products{{Expression::fixed(1.0), Array::Ones(rows)}};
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

/// target·(lead - q) = p is linear in the coefficients of both sums, and gives p/(lead - q). The
/// lead is 1, unless all of a few low powers are tried, for a ratio of polynomials that is exact.
Expression best_sum(const Data& data, const PartialResponse& response, const Context& context) {
    Random& random = context.random;
    const bool rational = context.language().has(Op::Div) && random.chance(kRationalChance);
    const bool is_dense = rational && random.chance(kDenseChance);
    const Bounds log_count = is_dense   ? kLogDenseProducts
                             : rational ? kLogRationalProducts
                                        : kLogProducts;
    const auto most = std::lround(std::exp(log_count.draw(random)));
    const Products products = dictionary(draw_factors(data, is_dense, context), data.rows(), most);
    const Index count = length(products);
    const Index lead = is_dense ? random.below(std::min(count, data.inputs.cols() + 1)) : 0;
    // The divisor's columns follow the others, without its lead.
    const auto product_at = [&](Index i) -> auto& {
        return products[i < count ? i : i - count + (i - count < lead ? 0 : 1)];
    };
    CFR_CHECK(response.target.size() == data.rows());
    const Array root_weight = (response.weight / response.weight.mean()).sqrt();
    Matrix columns(data.rows(), rational ? 2 * count - 1 : count);
    Array prices(columns.cols());
    for (Index i = 0; i < columns.cols(); ++i) {
        const Product& product = product_at(i);
        columns.col(i) =
            product.values * root_weight * (i < count ? Array::Ones(data.rows()) : response.target);
        prices[i] = kProductPrice.at(product.degree);
    }
    columns = columns.array().isFinite().select(columns, 0.0);
    context.effort.spend(real(columns.size()) * 2.0 + 200.0 * real(count));
    const Vector wanted = response.target * root_weight * products[lead].values;
    const Subset subset = is_dense ? exact_subset(columns, wanted, prices, context.effort)
                                   : choose_subset(columns, wanted, prices, count, context.effort);
    Expression top = Expression::constant(0.0);
    Expression bottom = products[lead].expression;
    for (Index k = 0; k < length(subset.columns); ++k) {
        const Index i = subset.columns[k];
        Expression& sum = i < count ? top : bottom;
        const double weight = i < count ? subset.weights[k] : -subset.weights[k];
        sum = std::move(sum) + weight * product_at(i).expression;
    }
    return apply(Op::Div, std::move(top), bottom);
}

/// The tree has no score if nothing of worth turns up.
Tree try_a_transformation(const Tree& best, const Context& context) {
    const Sample& rows = context.problem.screening();
    const bool is_short = rows.count() <= kMostSumRows;
    const auto posed = is_short ? draw_transformation(best, rows, true, context) : std::nullopt;
    if (!posed || length(posed->transformation.reduction.groups) > kMostGroups) {
        return {};
    }
    const DerivedInputs groups(posed->transformation.reduction.groups, rows.inputs());
    if (!groups.finite()) {
        return {};
    }
    const Expression sum = best_sum(groups.data(), posed->response, context);
    std::optional<Tree> tree = make_tree(posed->transformation.around(sum), context);
    if (!tree || tree->expression.size() - kSpareCoefficientNodes > context.language().most_nodes) {
        return {};
    }
    fit(*tree, kGlanceFit, context.on(rows));
    const double slack =
        tree->expression.size() < best.expression.size() ? kSmallerSumSlack : kSumSlack;
    const bool is_close = tree->variance < slack * best.variance + kExactVariance;
    return is_close ? fitted_and_judged(tree->expression, context).value_or(Tree()) : Tree();
}

}  // namespace

void SparseSumSearch::explore(const Budget& budget) {
    std::vector<Tree> found(kSumsInStep * options().breadth);
    share_out(length(found), budget, [&](Index i, const Context& context) {
        found[i] = try_a_transformation(front().chosen().model, context);
    });
    offer_all(found);
}

}  // namespace cfr
