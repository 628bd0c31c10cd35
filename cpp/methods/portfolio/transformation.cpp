#include "methods/portfolio/transformation.hpp"

#include "eval/interpreter.hpp"
#include "methods/portfolio/quadratic.hpp"

namespace cfr {
namespace {

constexpr double kLargestTarget = 1e100;  // Its square must not overflow.
constexpr double kSmall = 1e-6;           // A finite difference, and a bound on rounding errors

Expression outer_of(const Outer& outer, const Expression& inner) {
    Expression value = outer.function ? apply(*outer.function, inner) : inner;
    value = outer.offset == 0.0 ? value : value + Expression::fixed(outer.offset);
    return outer.divides ? apply(Op::Div, Expression::fixed(1.0), value) : value;
}

Array undo(const Outer& outer, const Array& values) {
    return values.unaryExpr([&](double value) {
        value = (outer.divides ? 1.0 / value : value) - outer.offset;
        return outer.function ? value_of(*describe(*outer.function).inverse, value) : value;
    });
}

bool is_in(const Outer& outer, const Language& language) {
    return (!outer.function || language.has(*outer.function)) &&
           (!outer.divides || language.has(Op::Div));
}

/// The weights undo what the transformation does to the errors. They come from the fit, which has
/// no noise.
std::optional<PartialResponse> response_for(const Outer& outer, const Array& seen,
                                            const Array& fitted, const Array& root_weight) {
    const Matrix target = undo(outer, seen);
    const Array slope = (undo(outer, fitted * (1.0 + kSmall)) - undo(outer, fitted)) / fitted;
    const Array weight = (root_weight / slope).square();
    // Noise can put a few rows outside the outer function's range.
    const Array again = evaluate(outer_of(outer, Expression::variable(0)), view_of(target));
    const Eigen::ArrayX<bool> sound = (again - seen).abs() <= kSmall * seen.abs() &&
                                      weight.isFinite() && target.array().abs() < kLargestTarget;
    if (real(sound.count()) < kLeastSoundShare * real(sound.size())) {
        return std::nullopt;
    }
    const Array kept = sound.select(target, 0.0);
    const Array kept_weight = sound.select(weight, 0.0);
    if (kept.abs().maxCoeff() < 1.0 / kLargestTarget || !std::isnormal(kept_weight.maxCoeff())) {
        return std::nullopt;
    }
    return PartialResponse{kept, kept_weight / kept_weight.maxCoeff(), 1e-15 * kept.abs().mean()};
}

double drawn_height(const Outer& outer, const Array& values, Random& random) {
    if (outer.height == Outer::Height::AboveTarget) {
        return values.abs().maxCoeff() * (1.0 + std::exp(kLogHeadroom.draw(random)));
    }
    const double spread = std::sqrt((values - values.mean()).square().mean());
    return random.sign() * spread * std::exp(kLogHeight.draw(random));
}

/// What a quadratic in the groups leaves of the target once the outer function is undone.
double roughness(const Outer& outer, const Array& values, const Matrix& places) {
    const Array inner = undo(outer, values);
    const Array slope = (undo(outer, values * (1.0 + kSmall)) - inner) / values;
    const std::optional<Quadratic> fit = fit_quadratic(places, inner, slope.inverse());
    return fit ? fit->residuals.square().sum() / values.square().sum() : kInfinity;
}

/// The slope of the fit by one of its own logarithms, over the factor, on a random row.
std::optional<double> height_of_logarithm(const Expression& fit, const Array& factor,
                                          const InputView& inputs, Random& random) {
    std::vector<Index> logarithms;
    for (Index i = 0; i < fit.size(); ++i) {
        if (fit.nodes[i].op == Op::Log) {
            logarithms.push_back(i);
        }
    }
    if (logarithms.empty()) {
        return std::nullopt;
    }
    const Index root = random.pick(logarithms);
    const Array slopes =
        (evaluate(fit.replaced(root, fit.subtree(root) + kSmall), inputs) - evaluate(fit, inputs)) /
        (kSmall * factor);
    const double height = slopes[random.below(slopes.size())];
    return std::isnormal(height) ? std::optional(height) : std::nullopt;
}

/// Of a few draws, the height that leaves the simplest inner function.
double height_of(const Outer& outer, const Array& values, const std::vector<Expression>& groups,
                 const InputView& inputs, const Context& context) {
    if (outer.height == Outer::Height::One) {
        return 1.0;
    }
    Matrix places(values.size(), std::min(length(groups), kMostQuadraticInputs));
    for (Index i = 0; i < places.cols(); ++i) {
        places.col(i) = evaluate(groups[i], inputs);
    }
    double best = drawn_height(outer, values, context.random);
    double lowest = kInfinity;
    for (Index draw = context.random.below(kHeightsTried); draw > 0; --draw) {
        const double height = drawn_height(outer, values, context.random);
        if (const double rough = roughness(outer, values / height, places); rough < lowest) {
            lowest = rough;
            best = height;
        }
        context.effort.spend(real(values.size()) * (100.0 + 4.0 * square(real(places.cols()))));
    }
    return best;
}

}  // namespace

Expression Transformation::around(const Expression& inner) const {
    return reduction.factor * outer_of(kOuters[outer], substituted(inner, reduction.groups));
}

void Transformation::persist(Archive& archive) {
    archive(reduction.factor, reduction.groups);
    archive.within(outer, 0, length(kOuters) - 1);
}

std::optional<TransformedProblem> draw_transformation(const Tree& fit, const Sample& rows,
                                                      bool may_be_plain, const Context& context) {
    Random& random = context.random;
    const double error = std::max(std::sqrt(fit.variance), kTolerance.low);
    const double tolerance =
        kTolerance.clamp(error * std::pow(10.0, kToleranceDecades.draw(random)));
    Transformation transformation{
        reduce(fit.expression, tolerance, context.on(context.problem.screening()))};
    const Index groups = length(transformation.reduction.groups);
    const bool reduces = groups < length(fit.expression.used_inputs());

    const InputView inputs = rows.inputs();
    const Loss& loss = rows.loss();
    const Array seen = loss.response().target.head(rows.count()) * loss.target_scale() +
                       context.data().scaling.target_centre;
    // Noise that grows leaves each value nearer to the truth than a rough fit is.
    const bool is_rough = fit.variance > kLawlikeVariance &&
                          context.data().observed.noise.family == NoiseFamily::Relative;
    const Array fitted = is_rough ? seen : evaluate(fit.expression, inputs);
    Array factor = evaluate(transformation.reduction.factor, inputs);
    if ((fitted * factor).sum() < 0.0) {  // Roots and exponentials are positive.
        transformation.reduction.factor = Expression::fixed(-1.0) * transformation.reduction.factor;
        factor = -factor;
    }
    context.effort.spend(2e4 + real(rows.count()) * (5.0 * real(fit.expression.size()) + 100.0));
    for (int attempt = 0; attempt < kOutersTried && groups > 0; ++attempt) {
        const Outer& outer = random.pick_weighted(kOuters);
        transformation.outer = &outer - kOuters.data();
        if (!is_in(outer, context.language()) ||
            (transformation.outer == 0 && !reduces && !may_be_plain)) {
            continue;
        }
        const std::optional<double> known =
            outer.function == Op::Log && random.chance(kKnownHeightChance)
                ? height_of_logarithm(fit.expression, factor, inputs, random)
                : std::nullopt;
        const double height = known ? *known
                                    : height_of(outer, fitted / factor,
                                                transformation.reduction.groups, inputs, context);
        const Array whole = height * factor;
        const Array root_weight = loss.response().root_weight.head(rows.count()) * whole;
        if (auto response = response_for(outer, seen / whole, fitted / whole, root_weight)) {
            if (height != 1.0) {
                transformation.reduction.factor = height * transformation.reduction.factor;
            }
            return TransformedProblem{std::move(transformation), std::move(*response)};
        }
    }
    return std::nullopt;
}

}  // namespace cfr
