#include "trees/description_length.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

/// nodes × ln(distinct symbols), plus ln(2·|c|) for each integer that is part of the structure.
double structure_length(const Expression& expression) {
    std::set<std::pair<Op, std::int32_t>> symbols;
    double integers = 0.0;
    for (const Node& node : expression.nodes) {
        symbols.emplace(node.op, node.fixed ? -1 : node.input);
        integers += node.fixed ? std::log(2.0 * std::max(1.0, std::abs(node.value))) : 0.0;
    }
    return real(expression.size()) * std::log(real(length(symbols))) + integers;
}

}  // namespace

DescriptionLength description_length(const Tree& tree, const Context& context) {
    TreeFitting fitting(tree, context, Precision::Plain);
    const Point point = fitting.problem.at(fitting.start);
    const Loss& loss = context.rows.loss;
    const double rows = real(loss.rows());
    const Index count = point.parameters.size();
    const double excess = loss.excess(loss(point.prediction));
    const std::optional<double> sigma = context.task.options.sigma;
    if (!(excess < kInfinity) || (!sigma && count >= loss.rows())) {
        return {};
    }
    DescriptionLength length{0.0, structure_length(tree.expression)};
    // The residuals' variance in the search's units, in which the Jacobian is.
    double variance = point.sum_of_squares / rows + loss.rounding_variance();
    if (sigma) {
        length.residuals = 0.5 * rows * excess / square(*sigma);
        variance = square(*sigma) / loss.unit();
    } else {
        length.residuals =
            0.5 * rows *
            std::log(loss.traits().is_sum_of_squares ? excess
                                                     : loss.relative_variance(point.prediction));
    }
    const Array information = fitting.problem.linearise(point).diagonal().head(count) / variance;
    // A parameter is sent in steps of its own precision. One within a step of 0 costs one bit.
    length.parameters = (0.5 * (information / 3.0).log() + point.parameters.array().abs().log())
                            .max(std::log(2.0))
                            .sum();
    return length;
}

}  // namespace cfr
