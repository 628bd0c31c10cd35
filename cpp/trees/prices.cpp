#include "trees/prices.hpp"

#include "expression/interval.hpp"
#include "fraction/reading.hpp"

namespace cfr {
namespace {

/// How far a tree may soar between the rows, as exp(50·cos(x)) does, on a logarithmic scale. Its
/// bounds are often loose by a good deal, so that much is free.
double spike_height(const Tree& tree, double target_range, const Context& context) {
    const Interval bounds = enclose(tree.expression, context.data().box);
    const double height =
        (bounds.high - bounds.low) / (target_range * context.loss().target_scale());
    return height > kLooseBounds && height < kInfinity ? std::log(height / kLooseBounds) : 0.0;
}

/// Intervals can't clear a deep fraction, so that is taken on trust unless a pole is found.
bool is_defined_in_margin(const Expression& expression, Rigour rigour, const Context& context) {
    const Model model{expression, rigour > Rigour::Search
                                      ? to_fraction(expression, context.data().inputs.cols())
                                      : std::nullopt};
    Effort uncounted;
    const Certificate poles = find_poles(model, context.problem.margin(), Rigour::Glance,
                                         model.fraction ? context.effort : uncounted);
    return model.fraction ? poles.verdict != Verdict::Broken : poles.holds();
}

}  // namespace

Complexity complexity_of(const Expression& expression) {
    Complexity complexity{real(expression.size())};
    for (const Node& node : expression.nodes) {
        complexity.functions += describe(node.op).price;
        complexity.variables += node.op == Op::Variable ? 1.0 : 0.0;
        complexity.parameters += node.is_parameter() ? 1.0 : 0.0;
    }
    return complexity;
}

bool is_linear(const Expression& expression) {
    return degree_in(expression, [](const Node& node) { return node.op == Op::Variable; }) <= 1;
}

double extrapolation_penalty(const Tree& tree, TreeCurve& beyond, Rigour rigour,
                             const Context& context) {
    const Vector parameters = beyond.program().read(tree.expression);
    Array prediction;
    beyond.predict(parameters, prediction);
    const auto target = context.loss().response().target.head(context.rows.count());
    const double low = target.minCoeff();
    const double high = target.maxCoeff();
    const double excess =
        (prediction - high).max(low - prediction).maxCoeff() / (high - low + kTiny);
    const bool is_defined =
        prediction.allFinite() && is_defined_in_margin(tree.expression, rigour, context);
    const double worst = is_defined ? std::clamp(excess - kTameWithin, 0.0, kWildest) : kWildest;
    // Laws do have poles, and a few constants that fit many rows closely can be trusted with one.
    const double doubt = tree.variance < kLawlikeVariance
                             ? std::min(1.0, kRowsPerTrust * square(real(parameters.size())) /
                                                 real(context.rows.count()))
                             : 1.0;
    return doubt * (std::log1p(worst) + kSpikeShare * spike_height(tree, high - low, context));
}

}  // namespace cfr
