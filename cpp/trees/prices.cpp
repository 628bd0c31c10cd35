#include "trees/prices.hpp"

#include <algorithm>
#include <cmath>

#include "expression/interval.hpp"
#include "fit/evidence.hpp"

namespace cfr {
namespace {

constexpr double kTameWithin = 0.5;  // Of the target's range, beyond it
constexpr double kWildest = 100.0;   // In ranges too. A pole counts as that.
constexpr double kWildnessPrice = 12.0;
constexpr double kLooseBounds = 100.0;
constexpr double kNodePrice = 1.6;
constexpr double kLeastGain = 0.0025;
constexpr double kFunctionPrice = 3.0;       // On top, for a node that bends; half if algebraic
constexpr double kNonlinearityPrice = 12.0;  // For the search having had its pick of so many

bool is_linear(const Expression& expression) {
    // The degree, with anything that is no polynomial as 2.
    return 1 >= fold<Index>(expression, [](const Node& node, Index a, Index b) -> Index {
               switch (node.op) {
                   case Op::Constant:
                       return 0;
                   case Op::Variable:
                       return 1;
                   case Op::Add:
                   case Op::Sub:
                   case Op::Neg:
                       return std::max(a, b);
                   default:
                       return node.op == Op::Mul ? a + b : 2;
               }
           });
}

/// How far a tree may soar between the rows, as exp(50·cos(x)) does, on a logarithmic scale. Its
/// bounds are often loose by a good deal, so that much is free.
double spike_height(const Tree& tree, double target_range, const Context& context) {
    const Interval bounds = enclose(tree.expression, context.task.data.box);
    const double height =
        (bounds.high - bounds.low) / (target_range * context.rows.loss.target_scale());
    return height > kLooseBounds && height < kInfinity ? std::log(height / kLooseBounds) : 0.0;
}

/// At a screening a term gains less than on the sample, and at full price none might ever be taken.
/// The gain is also less sure, so the price falls only with the root of the rows.
double discount(const Context& context) {
    return std::sqrt(std::min(1.0, real(context.rows.count()) / real(context.task.sample.count())));
}

}  // namespace

double node_price(Index rows) { return kNodePrice + kLeastGain * real(rows); }

double complexity_price(const Expression& expression, const Context& context) {
    const TreeTask& task = context.task;
    const Index curved = expression.size() - expression.count(Op::Add) - expression.count(Op::Sub) -
                         expression.count(Op::Mul) - expression.count(Op::Variable) -
                         expression.count(Op::Constant);
    const Index algebraic =
        expression.count(Op::Div) + expression.count(Op::Square) + expression.count(Op::Sqrt);
    return discount(context) *
           (node_price(task.sample.count()) * real(expression.size()) +
            kFunctionPrice * (real(curved) - 0.5 * real(algebraic)) +
            std::log(real(length(task.inputs) + 1)) * real(expression.count(Op::Variable)));
}

double score_of(const Tree& tree, double spread, Index parameters, const Context& context) {
    if (const double rows = real(context.rows.count()); context.rows.loss.traits().is_akaike) {
        return rows * std::log(spread) + capped_akaike_penalty(real(parameters), rows);
    }
    // The closer the fit, the more digits each parameter has had to be tuned to.
    const double digits_price = std::clamp(-std::log(spread) - 2.0, 0.0, 12.0) * real(parameters);
    return misfit_score(spread, real(parameters), real(context.rows.count())) + digits_price +
           complexity_price(tree.expression, context) +
           (is_linear(tree.expression) ? 0.0 : discount(context) * kNonlinearityPrice);
}

double wildness_price(const Tree& tree, const Array& prediction, Index parameters,
                      const Context& context) {
    const auto target = context.rows.loss.response().target.head(context.rows.count());
    const double low = target.minCoeff();
    const double high = target.maxCoeff();
    const Array beyond =
        ((prediction - high).max(low - prediction) / (high - low + kTiny) - kTameWithin).max(0.0);
    const bool defined =
        tree.vouched_for ||
        certify(tree.expression, context.task.options.tables->margin, kBoxesInSearch / 4).verdict ==
            Verdict::Holds;
    const double worst =
        defined && prediction.allFinite() ? std::min(beyond.maxCoeff(), kWildest) : kWildest;
    // Laws do have poles, and a few constants that fit many rows closely can be trusted with one.
    const double doubt =
        tree.variance < kLawlikeVariance
            ? std::min(1.0, 20.0 * square(real(parameters)) / real(context.rows.count()))
            : 1.0;
    return kWildnessPrice * doubt *
           (std::log1p(worst) + 0.25 * spike_height(tree, high - low, context));
}

}  // namespace cfr
