#include "eval/interpreter.hpp"
#include "expression/derivative.hpp"
#include "methods/portfolio/transformation.hpp"

namespace cfr {
namespace {

/// An input, or a sum of some, with the fit's weighted derivative by it.
struct Quantity {
    Expression expression;
    Array values;
    Array slope;

    [[nodiscard]] bool is_positive() const { return values.minCoeff() > 0.0; }
    [[nodiscard]] double deviation() const {
        return std::sqrt((values - values.mean()).square().mean());
    }
};

double norm(const Array& values) { return values.matrix().norm(); }

std::vector<Quantity> used_quantities(const Expression& fit, const Array& weight,
                                      const Context& context) {
    const InputView rows = context.rows.inputs();
    std::vector<Quantity> quantities;
    for (const Index input : fit.used_inputs()) {
        const Array slope = evaluate(derivative(fit, input), rows) * weight;
        quantities.push_back(
            {Expression::variable(input), rows.col(input), slope.isFinite().select(slope, 0.0)});
    }
    context.effort.spend(10.0 * real(rows.rows() * fit.size() * length(quantities)));
    return quantities;
}

/// Joins two quantities whose slopes are equal or opposite. False if there are none.
bool join_a_pair(std::vector<Quantity>& quantities, double tolerance) {
    for (auto second = quantities.begin(); second != quantities.end(); ++second) {
        for (auto first = quantities.begin(); first != second; ++first) {
            const double sign = std::copysign(1.0, (first->slope * second->slope).sum());
            const double gap = norm(first->slope - sign * second->slope);
            if (gap < kSlopeGap * norm(first->slope) &&
                gap * std::min(first->deviation(), second->deviation()) < kPairShare * tolerance) {
                const Op op = sign > 0.0 ? Op::Add : Op::Sub;
                first->expression = apply(op, first->expression, second->expression);
                first->values += sign * second->values;
                first->slope = 0.5 * (first->slope + sign * second->slope);
                quantities.erase(second);
                return true;
            }
        }
    }
    return false;
}

/// The multiples of `unit` by which the columns add up to `wanted`, if any do. They are rounded
/// from the last, and the others make up for each, since the columns can be nearly dependent.
std::optional<Vector> round_combination(const Matrix& columns, Vector wanted, double unit,
                                        double tolerance) {
    const double size = wanted.norm();
    Vector exponents = Vector::Zero(columns.cols());
    const Matrix products = columns.transpose() * columns;
    Cholesky cholesky;
    const double negligible = kNegligibleRest * tolerance;
    for (Index last = columns.cols() - 1; last >= 0 && wanted.norm() > negligible; --last) {
        const Index count = last + 1;
        if (!cholesky.factor(products,
                             Vector::Constant(count, kExponentRidge * square(tolerance)))) {
            return std::nullopt;
        }
        const Vector best = cholesky.solve(columns.leftCols(count).transpose() * wanted);
        exponents[last] = unit * std::round(best[last] / unit);
        wanted -= exponents[last] * columns.col(last);
    }
    const bool fits = wanted.norm() < std::min(tolerance, kMostUnexplained * size + negligible);
    return fits && exponents.cwiseAbs().maxCoeff() <= kLargestExponent ? std::optional(exponents)
                                                                       : std::nullopt;
}

Expression raised(const Expression& base, double exponent) {
    return apply(Op::Pow, base, Expression::fixed(exponent));
}

}  // namespace

Reduction reduce(const Expression& fit, double tolerance, const Context& context) {
    Random& random = context.random;
    const InputView rows = context.rows.inputs();
    const Array values = evaluate(fit, rows);
    // Errors are weighed between absolute and relative, and the weighted values have length 1.
    Array weight = (values.square() + kAbsoluteShare * values.square().mean()).rsqrt();
    weight /= norm(values * weight);

    std::vector<Quantity> quantities = used_quantities(fit, weight, context);
    for (bool joins = random.chance(kJoinChance); joins;) {
        joins = join_a_pair(quantities, tolerance);
    }
    for (Index i = length(quantities) - 1; i > 0; --i) {
        std::swap(quantities[i], quantities[random.below(i + 1)]);
    }
    std::stable_partition(quantities.begin(), quantities.end(),
                          [](const Quantity& each) { return !each.is_positive(); });

    // If x·df/dx = b·f + Σ a·u·df/du, then f is x^b times a function of the groups u·x^a.
    std::vector<Expression> parts{Expression::fixed(1.0)};
    Matrix columns = (values * weight).matrix();
    const bool forms_groups = random.chance(kGroupChance);
    for (const Quantity& quantity : quantities) {
        const Vector response = quantity.values * quantity.slope;
        const Matrix basis =
            columns.leftCols(forms_groups && quantity.is_positive() ? columns.cols() : 1);
        std::optional<Vector> exponents = round_combination(basis, response, 1.0, tolerance);
        if (!exponents && quantity.is_positive()) {
            exponents = round_combination(basis, response, 0.5, tolerance);
        }
        if (exponents && (quantity.is_positive() || (*exponents)[0] >= 0.0)) {
            for (Index i = 0; i < exponents->size(); ++i) {
                if ((*exponents)[i] != 0.0) {
                    parts[i] = std::move(parts[i]) * raised(quantity.expression, (*exponents)[i]);
                }
            }
        } else {
            parts.push_back(quantity.expression);
            columns.conservativeResize(Eigen::NoChange, length(parts));
            columns.rightCols(1) = response;
        }
    }
    Reduction reduction{parts.front(), {parts.begin() + 1, parts.end()}};
    for (Expression& group : reduction.groups) {
        if (group.count(Op::Pow) > 0 && evaluate(group, rows).minCoeff() > 0.0) {
            const auto is_root = [](const Node& node) {
                return node.value != std::round(node.value);
            };
            const bool has_roots = std::any_of(group.nodes.begin(), group.nodes.end(), is_root);
            group = raised(group, random.sign() * (has_roots ? 2.0 : 1.0));
        }
    }
    return reduction;
}

}  // namespace cfr
