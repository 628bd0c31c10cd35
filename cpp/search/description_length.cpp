#include "search/description_length.hpp"

#include <set>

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

DescriptionLength description_length(Candidate& candidate, const Point& point,
                                     const Prices& prices) {
    LeastSquares& squares = candidate.least_squares();
    const Loss& loss = squares.loss();
    const Index count = point.parameters.size();
    DescriptionLength length{0.5 * misfit(point.prediction, loss, loss.rows(), prices),
                             structure_length(candidate.printed().formula)};
    if (!(length.residuals < kInfinity) || (!prices.sigma && count >= loss.rows())) {
        return {};
    }
    // The variance is in the search's units, as the Jacobian is.
    const double variance =
        prices.sigma ? square(*prices.sigma) / loss.unit() : squares.variance(point, 0);
    const Array information = squares.linearise(point).diagonal().head(count) / variance;
    // A parameter is sent in steps of its own precision. One within a step of 0 costs one bit.
    length.parameters = (0.5 * (information / 3.0).log() + point.parameters.array().abs().log())
                            .max(std::log(2.0))
                            .sum();
    return length;
}

}  // namespace cfr
