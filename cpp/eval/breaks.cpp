#include "eval/breaks.hpp"

#include <numeric>

#include "eval/interpreter.hpp"
#include "expression/roundness.hpp"

namespace cfr {
namespace {

constexpr double kGapMargin = 0.2;  // A break keeps this share of its gap from the rows beside it.

Expression with_value(Expression expression, const std::vector<Index>& places, double value) {
    for (const Index place : places) {
        expression.nodes[place].value = value;
    }
    return expression;
}

/// The value of the parameter at which each row is on the step, exact if the operand is linear in
/// it.
Array crossings(const Expression& expression, const std::vector<Index>& places,
                const InputView& inputs) {
    Index step = places.front();
    while (expression.nodes[step].op != Op::Step) {
        step = expression.parent_of(step);
    }
    const double value = expression.nodes[places.front()].value;
    const auto operand = [&](double at) {
        return evaluate(with_value(expression, places, at).subtree(step - 1), inputs);
    };
    const Array here = operand(value);
    const double move = value != 0.0 ? 0.5 * value : here.abs().maxCoeff();
    return value - move * here / (operand(value + move) - here);
}

}  // namespace

std::vector<bool> within_steps(const Expression& expression) {
    std::vector<bool> within(expression.nodes.size());
    for (Index i = 0; i < expression.size(); ++i) {
        if (expression.nodes[i].op == Op::Step) {
            std::fill(within.begin() + expression.start_of(i), within.begin() + i, true);
        }
    }
    return within;
}

std::optional<Break> best_break(const Expression& expression, const std::vector<Index>& places,
                                const InputView& inputs, const Array& target, const Array& scale) {
    CFR_CHECK(target.size() == inputs.rows() && scale.size() == inputs.rows());
    const std::vector<bool> within = within_steps(expression);
    std::vector<Index> moved;
    std::copy_if(places.begin(), places.end(), std::back_inserter(moved),
                 [&](Index place) { return within[place]; });
    if (moved.empty()) {
        return std::nullopt;
    }
    const Array at = crossings(expression, moved, inputs);
    std::vector<Index> order(at.size());
    std::iota(order.begin(), order.end(), 0);
    order.erase(
        std::remove_if(order.begin(), order.end(), [&](Index i) { return !std::isfinite(at[i]); }),
        order.end());
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return at[a] < at[b]; });
    const Array sorted = at(order);
    const Index gaps = sorted.size() - 1;
    // A factor of the whole operand has all rows change sides at 0, but for rounding.
    if (gaps < 1 ||
        !(sorted[gaps] - sorted[0] > 1e-13 * std::abs(expression.nodes[moved.front()].value))) {
        return std::nullopt;
    }
    const auto squares = [&](double value) -> Array {
        return (scale * (target - evaluate(with_value(expression, moved, value), inputs))).square();
    };
    const double beyond = (sorted[gaps] - sorted[0]) / real(gaps);
    const Array before = squares(sorted[0] - beyond);
    Array sums = (squares(sorted[gaps] + beyond) - before)(order).head(gaps);
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const Array widths = sorted.tail(gaps) - sorted.head(gaps);
    // Rows that differ only by the rounding of their crossings have no gap between them.
    sums = (widths > 1e-9 * beyond && sums.isFinite()).select(sums, kInfinity);
    Index best = 0;
    const double least = sums.minCoeff(&best);
    if (!std::isfinite(least)) {
        return std::nullopt;
    }
    const double margin = kGapMargin * widths[best];
    const double value = roundest_between(sorted[best] + margin, sorted[best + 1] - margin);
    const double variance = std::max((before.sum() + least) / real(at.size()), kTiny);
    const Array weights = widths / beyond * (-0.5 * ((sums - least) / variance).min(1e3)).exp();
    const Array spreads =
        (sorted.head(gaps) + 0.5 * widths - value).square() + widths.square() / 12.0;
    return Break{value, std::sqrt((weights * spreads).sum() / weights.sum())};
}

}  // namespace cfr
