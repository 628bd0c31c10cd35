#include "methods/portfolio/log_table.hpp"

#include "eval/interpreter.hpp"
#include "methods/portfolio/tuning.hpp"
#include "search/mixture.hpp"

namespace cfr {
namespace {

struct WeightedTerm {
    double weight;
    Expression term;
};

/// Of constant + weight·term + ..., in order. The constant is the sum's first node.
std::vector<WeightedTerm> weighted_terms(const Expression& sum) {
    std::vector<WeightedTerm> terms;
    for (Index root = sum.size() - 1; root > 0; root = sum.start_of(root - 1) - 1) {
        terms.push_back({sum.nodes[sum.start_of(root - 1)].value, sum.subtree(root - 2)});
    }
    return {terms.rbegin(), terms.rend()};
}

/// Whether the node is the exponential of a plane. Any other is of a product.
bool is_product(const Expression& part, Index node) {
    return part.nodes[node].op == Op::Exp && part.nodes[node - 1].op == Op::Add;
}

/// The factors whose product has the sign of the target, or else its opposite, on the most rows.
std::vector<Expression> best_signs(std::vector<Expression> factors, const Array& target,
                                   const InputView& inputs) {
    factors.resize(std::min(length(factors), kMostSignedInputs));
    std::vector<Array> signs(factors.size());
    std::transform(
        factors.begin(), factors.end(), signs.begin(),
        [&](const Expression& factor) -> Array { return evaluate(factor, inputs).sign(); });
    // In Gray's order, one subset differs from the last by one factor.
    Array product = target.sign();
    double highest = std::abs(product.sum());
    std::size_t best = 0;
    for (std::size_t step = 1; step < std::size_t{1} << factors.size(); ++step) {
        product *= signs[std::ilogb(step & -step)];
        if (const double agreement = std::abs(product.sum()); agreement > highest) {
            highest = agreement;
            best = step ^ (step / 2);
        }
    }
    std::vector<Expression> chosen;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        if ((best >> i) % 2 == 1) {
            chosen.push_back(factors[i]);
        }
    }
    return chosen;
}

}  // namespace

LogTable::LogTable(const Problem& problem, std::vector<Index> inputs)
    : rows_(problem.screening()), inputs_(std::move(inputs)) {
    const Box& box = problem.data().box;
    for (const Index input : inputs_) {
        const double size =
            std::exp(rows_.inputs().col(input).array().abs().max(kTiny).log().mean());
        scaled_.push_back(Expression::fixed(1.0 / size) * Expression::variable(input));
        formulas_.push_back(apply(
            Op::Log, apply(Op::Max, apply(Op::Abs, scaled_.back()), Expression::fixed(kTiny))));
    }
    for (Index i = 0; i < input_count(); ++i) {
        const bool is_signed = box.low[inputs_[i]] < 0.0;
        sign_columns_.push_back(is_signed ? std::optional(length(formulas_)) : std::nullopt);
        if (is_signed) {
            formulas_.push_back(
                apply(Op::Div, scaled_[i], apply(Op::Sqrt, apply(Op::Square, scaled_[i]))));
        }
    }
    for (const Index input : problem.inputs) {
        const double width = box.high[input] - box.low[input];
        if (kAngleWidth.clamp(width) == width && length(angles_) < kMostPowerInputs) {
            angles_.push_back(Expression::variable(length(formulas_)));
            formulas_.push_back(Expression::variable(input));
        }
    }
    columns_.emplace(formulas_, rows_.inputs());

    const Loss& loss = rows_.loss();
    target_ = loss.response().target.head(rows_.count()) * loss.target_scale() +
              problem.data().scaling.target_centre;
    // A logarithm is as precise as its value is large beside the noise. The largest values mustn't
    // decide alone, though.
    Array weight =
        target_.abs() / loss.target_scale() * loss.response().root_weight.head(rows_.count());
    weight = (weight / (quantile(weight, kFullWeightQuantile) + kTiny))
                 .min(1.0)
                 .square()
                 .max(kLeastLogWeight);
    const Array logarithm = (target_ == 0.0).select(0.0, target_.abs().log());
    posed_.emplace(problem.by_least_squares().with(Language()), columns_->data(),
                   PartialResponse{logarithm, weight}, std::numeric_limits<Index>::max(),
                   problem.seed());
    problem_.emplace(posed_->problem().with(kTreePrices, kTreeSampling));
}

Expression LogTable::plane(double constant, const Array& slopes) const {
    Expression sum = Expression::constant(constant);
    for (Index i = 0; i < input_count(); ++i) {
        sum = std::move(sum) + slopes[i] * Expression::variable(i);
    }
    return sum;
}

Expression LogTable::product(double coefficient, const Array& exponents) const {
    Expression result = Expression::fixed(std::copysign(1.0, coefficient)) *
                        apply(Op::Exp, plane(std::log(std::abs(coefficient)), exponents));
    for (Index i = 0; i < input_count(); ++i) {
        if (const std::optional<Index> sign = sign_columns_[i];
            sign && std::lround(exponents[i]) % 2 != 0) {
            result = std::move(result) * Expression::variable(*sign);
        }
    }
    return result;
}

Expression LogTable::form(const std::vector<Expression>& parts) const {
    Expression sum = plane(0.0, Array::Zero(input_count()));
    for (const Expression& part : parts) {
        sum = std::move(sum) + 0.0 * part;
    }
    return sum;
}

std::vector<Expression> LogTable::parts_of(const Expression& form) const {
    const std::vector<WeightedTerm> terms = weighted_terms(form);
    std::vector<Expression> parts(terms.size() - inputs_.size());
    std::transform(terms.begin() + input_count(), terms.end(), parts.begin(),
                   std::mem_fn(&WeightedTerm::term));
    return parts;
}

bool LogTable::is_part(const Expression& part) const {
    const Expression model = plane(0.0, Array::Zero(input_count()));
    const auto is_alike = [](const Node& a, const Node& b) { return a.op == b.op; };
    for (Index i = 1; i < part.size(); ++i) {
        if (is_product(part, i) &&
            !std::equal(part.nodes.begin() + part.start_of(i), part.nodes.begin() + i,
                        model.nodes.begin(), model.nodes.end(), is_alike)) {
            return false;
        }
    }
    return part.nodes.back().op != Op::Log || part.nodes[part.size() - 2].op == Op::Abs;
}

/// The exponential of the plane that a sum begins with.
Expression LogTable::powers(const Expression& plane) const {
    const std::vector<WeightedTerm> terms = weighted_terms(plane);
    Expression result = Expression::constant(std::exp(plane.nodes.front().value));
    for (Index i = 0; i < input_count(); ++i) {
        const bool is_signed = sign_columns_[i].has_value();
        result = std::move(result) *
                 apply(Op::Pow, is_signed ? apply(Op::Square, scaled_[i]) : scaled_[i],
                       Expression::constant(terms[i].weight / (is_signed ? 2.0 : 1.0)));
    }
    return result;
}

Expression LogTable::in_raw_inputs(const Expression& part) const {
    return fold<Expression>(part, [&](const Node& node, Expression a, const Expression& b) {
        const Index root = &node - part.nodes.data();
        if (is_product(part, root)) {
            return powers(part.subtree(root - 1));
        }
        if (arity(node.op) == 0) {
            return node.op == Op::Variable ? formulas_[node.input] : Expression{{node}};
        }
        return arity(node.op) == 1 ? apply(node.op, std::move(a)) : apply(node.op, std::move(a), b);
    });
}

Expression LogTable::model(const Expression& form) const {
    Expression result = powers(form);
    const std::vector<WeightedTerm> terms = weighted_terms(form);
    for (auto each = terms.begin() + input_count(); each != terms.end(); ++each) {
        const auto& [weight, part] = *each;
        if (part.nodes.back().op != Op::Log) {
            result =
                std::move(result) * apply(Op::Exp, Expression::fixed(weight) * in_raw_inputs(part));
            continue;
        }
        const Expression bracket = in_raw_inputs(part.subtree(part.size() - 3));
        const Array values = evaluate(bracket, rows_.inputs());
        // Only a whole power is defined on both sides of 0.
        const bool crosses = values.minCoeff() < 0.0 && values.maxCoeff() > 0.0;
        result =
            std::move(result) *
            (crosses ? apply(Op::Pow, bracket, Expression::fixed(std::round(weight)))
                     : apply(Op::Pow, Expression::fixed(std::copysign(1.0, values[0])) * bracket,
                             Expression::constant(weight)));
    }
    std::vector<Expression> signs;
    for (const std::optional<Index>& column : sign_columns_) {
        if (column) {
            signs.push_back(formulas_[*column]);
        }
    }
    for (const Expression& sign :
         best_signs(signs, target_ * evaluate(result, rows_.inputs()).sign(), rows_.inputs())) {
        result = std::move(result) * sign;
    }
    const double agreement = (target_.sign() * evaluate(result, rows_.inputs()).sign()).sum();
    result.nodes.front().value *= agreement < 0.0 ? -1.0 : 1.0;
    return result;
}

}  // namespace cfr
