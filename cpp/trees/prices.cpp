#include "trees/prices.hpp"

#include "eval/interpreter.hpp"
#include "expression/interval.hpp"
#include "expression/linear_operand.hpp"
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

/// A wave can pass through a few points in many ways, and through any if it turns between them.
double wave_count(const Expression& argument, const Context& context) {
    double points = 1.0;
    for (const Index input : argument.used_inputs()) {
        points = std::min(points * context.problem.distinct_values()[input],
                          real(context.problem.sample().count()));
    }
    const Interval range = enclose(argument, context.data().box);
    const double turns = range.safe() ? (range.high - range.low) / (2.0 * kPi) : 0.0;
    // A wave that repeats on many rows is no mere bend, and its frequency pays for its digits.
    const bool repeats = argument.count(Op::Variable) == 1 && turns > kRepeatedTurns &&
                         turns * kClearPointsPerTurn < points;
    return (repeats ? kRepeatedWave : 1.0) + kFewWavePoints / points +
           (turns * kPointsPerTurn > points ? kAliasWaves : 0.0);
}

/// A break has had its pick of the gaps between the rows, and near an end it serves only a few.
double break_oddity(const Expression& expression, Index root, const Context& context) {
    const bool is_step = expression.nodes[root].op == Op::Step;
    Expression side = expression.subtree(root);
    is_step ? side.nodes.pop_back() : void(side.nodes.back() = {Op::Sub});
    const Index above = (evaluate(side, context.rows.inputs()) >= 0.0).count();
    const Index fewer = std::min(above, context.rows.count() - above);
    context.effort.spend(real(context.rows.count() * side.size()));
    return (is_step ? kJumpOddity : kKinkOddity) + square(kFewBreakRows / real(fewer + 1));
}

/// A harmonic has had no pick of frequencies.
double harmonic_count(const Expression& expression, const Box& box) {
    if (expression.count(Op::Sin) + expression.count(Op::Cos) < 2) {
        return 0.0;
    }
    const std::vector<LinearOperand> waves = linear_operands(expression, Shape::Wave);
    return real(std::count_if(waves.begin(), waves.end(), [&](const LinearOperand& wave) {
        return std::any_of(waves.begin(), waves.end(), [&](const LinearOperand& other) {
            return harmonic_number(wave, other, box.high[wave.input] - box.low[wave.input])
                .has_value();
        });
    }));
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

Complexity whole_complexity(const Expression& expression, const Context& context) {
    Complexity complexity = complexity_of(expression);
    complexity.is_linear =
        degree_in(expression, [](const Node& node) { return node.op == Op::Variable; }) <= 1;
    if (context.problem.prices.criterion != Criterion::Evidence) {
        return complexity;
    }
    complexity.is_constant = complexity.variables == 0.0;
    // There are few ways to choose nearly all inputs, but that mustn't be the cheaper choice.
    complexity.inputs =
        std::min(length(expression.used_inputs()), length(context.problem.inputs) / 2);
    // Each value is the depth to which functions are nested in a subtree. A root counts for a part.
    fold<double>(expression, [&](const Node& node, double a, double b) {
        const Operator& op = describe(node.op);
        const bool is_function = (op.arity > 0 && !op.is_exact) || op.breaks();
        const bool is_root = op.degree == 0.5;
        const double inside = std::max(a, b);
        complexity.oddities +=
            (is_function || is_root ? inside : 0.0) + (is_root ? kRootOddity : 0.0) +
            (op.shape == Shape::Sigmoid || op.operand == Operand::WithinOne ? 1.0 : 0.0) +
            (op.breaks() ? break_oddity(expression, &node - expression.nodes.data(), context)
                         : 0.0);
        complexity.waves +=
            node.is_wave()
                ? wave_count(expression.subtree(&node - expression.nodes.data() - 1), context) +
                      inside * kNestedWave
                : 0.0;
        const Node& exponent = *(&node - (node.op == Op::Pow ? 1 : 0));
        if (node.op == Op::Pow && exponent.op == Op::Constant) {
            complexity.oddities += std::log(std::max(1.0, std::abs(exponent.value) / kUsualPower));
            // No law has a ninth power by nature, so rounding to one saves no parameter.
            complexity.parameters +=
                exponent.fixed && std::abs(exponent.value) > kUsualPower + 1.0 ? 1.0 : 0.0;
        }
        return inside + (is_function && node.op != Op::Pow ? 1.0 : is_root ? kRootOddity : 0.0);
    });
    complexity.waves -= kHarmonicRebate * harmonic_count(expression, context.data().box);
    return complexity;
}

double extrapolation_penalty(const Tree& tree, TreeCurve& beyond, Rigour rigour,
                             const Context& context) {
    const Vector parameters = beyond.program().read(tree.expression);
    Array prediction;
    beyond.predict(parameters, prediction);
    const auto target = context.loss().response().target.head(context.rows.count());
    const double low = target.minCoeff();
    const double high = target.maxCoeff();
    // Over many decades a steep law is no wilder than a line is elsewhere.
    const Noise& noise = context.data().observed.noise;
    const double unit = context.loss().target_scale();
    const Array ends = noise.transformed(
        unit * Eigen::Array4d(low, high, prediction.minCoeff(), prediction.maxCoeff()));
    const double excess =
        std::max(ends[3] - ends[1], ends[0] - ends[2]) / (ends[1] - ends[0] + kTiny);
    const bool is_defined =
        prediction.allFinite() && is_defined_in_margin(tree.expression, rigour, context);
    // On the scale of a noise that grows, a small step outwards is a large factor.
    const bool is_lenient = context.problem.by_evidence && noise.family == NoiseFamily::Constant;
    const double worst =
        is_defined
            ? std::clamp(excess - (is_lenient ? kEvidenceTameWithin : kTameWithin), 0.0, kWildest)
            : kWildest;
    // Laws do have poles, and a few constants that fit many rows closely can be trusted with one.
    const double doubt = tree.variance < kLawlikeVariance
                             ? std::min(1.0, kRowsPerTrust * square(real(parameters.size())) /
                                                 real(context.rows.count()))
                             : 1.0;
    // A close fit to a few rows is evidence too, which the mere look of a curve mustn't outweigh.
    const double closeness = context.problem.by_evidence
                                 ? std::min(1.0, std::sqrt(tree.variance / kCloseVariance))
                                 : 1.0;
    // A product of two inputs is the simplest way for them to act together, and hardly wilder than
    // a plane.
    const Complexity form = complexity_of(tree.expression);
    const bool is_bilinear =
        context.problem.by_evidence && form.functions == 0.0 && form.variables <= 2.0;
    return std::min(doubt, is_bilinear ? kLeastDoubt : std::max(closeness, kLeastDoubt)) *
           (std::log1p(worst) + kSpikeShare * spike_height(tree, high - low, context));
}

}  // namespace cfr
