#include "methods/portfolio/transformation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "eval/interpreter.hpp"

namespace cfr {
namespace {

constexpr double kLargestTarget = 1e100;
constexpr int kOutersTried = 10;
constexpr double kLeastSoundShare = 0.85;

/// function(u^power), for a power of ±1.
struct Outer {
    std::optional<Op> function;
    double power;
    double weight;

    [[nodiscard]] Expression around(const Expression& inner) const {
        const Expression value = function ? apply(*function, inner) : inner;
        return power > 0.0 ? value : apply(Op::Div, Expression::fixed(1.0), value);
    }
    [[nodiscard]] Array undo(const Array& values) const {
        return values.unaryExpr([&](double value) {
            value = power > 0.0 ? value : 1.0 / value;
            return function ? value_of(*describe(*function).inverse, value) : value;
        });
    }
    [[nodiscard]] bool is_in(const Language& language) const {
        return (!function || language.has(*function)) && (power > 0.0 || language.has(Op::Div));
    }
};

constexpr std::array<Outer, 7> kOuters{{
    {std::nullopt, 1.0, 3.0},
    {std::nullopt, -1.0, 1.0},
    {Op::Exp, 1.0, 1.0},
    {Op::Sqrt, 1.0, 1.0},
    {Op::Sqrt, -1.0, 0.8},
    {Op::Asin, 1.0, 0.5},
    {Op::Acos, 1.0, 0.3},
}};

/// The weights undo what the transformation does to the errors. They come from the fit, which has
/// no noise.
std::optional<PartialResponse> response_for(const Outer& outer, const Array& seen,
                                            const Array& fitted, const Array& root_weight) {
    const Matrix target = outer.undo(seen);
    const Array slope = (outer.undo(fitted * (1.0 + 1e-6)) - outer.undo(fitted)) / fitted;
    const Array weight = (root_weight / slope).square();
    // Noise can put a few rows outside the outer function's range.
    const Array again = evaluate(outer.around(Expression::variable(0)), view_of(target));
    const Eigen::Array<bool, Eigen::Dynamic, 1> sound = (again - seen).abs() <= 1e-6 * seen.abs() &&
                                                        weight.isFinite() &&
                                                        target.array().abs() < kLargestTarget;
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

}  // namespace

Expression Transformation::around(const Expression& inner) const {
    return reduction.factor * kOuters[outer].around(substituted(inner, reduction.groups));
}

void Transformation::persist(Archive& archive) {
    archive(reduction.factor, reduction.groups);
    archive.within(outer, 0, length(kOuters) - 1);
}

std::optional<TransformedProblem> draw_transformation(const Tree& fit, const Sample& rows,
                                                      bool may_be_plain, const Context& context) {
    Random& random = context.random;
    const double error = std::max(std::sqrt(fit.variance), 1e-4);
    const double tolerance = std::min(0.3, error * std::pow(10.0, random.uniform(0.0, 1.7)));
    Transformation transformation{
        reduce(fit.expression, tolerance, context.on(context.problem.screening()))};
    const Index groups = length(transformation.reduction.groups);
    const bool reduces = groups < length(fit.expression.used_inputs());

    const InputView inputs = rows.inputs();
    const Array fitted = evaluate(fit.expression, inputs);
    Array factor = evaluate(transformation.reduction.factor, inputs);
    if ((fitted * factor).sum() < 0.0) {  // Roots and exponentials are positive.
        transformation.reduction.factor = Expression::fixed(-1.0) * transformation.reduction.factor;
        factor = -factor;
    }
    const Loss& loss = rows.loss();
    const Array seen = loss.response().target.head(rows.count()) * loss.target_scale() +
                       context.data().scaling.target_centre;
    context.effort.spend(2e4 + real(rows.count()) * (5.0 * real(fit.expression.size()) + 100.0));
    for (int attempt = 0; attempt < kOutersTried && groups > 0; ++attempt) {
        const Outer& outer = random.pick_weighted(kOuters);
        transformation.outer = &outer - kOuters.data();
        if (!outer.is_in(context.language()) ||
            (transformation.outer == 0 && !reduces && !may_be_plain)) {
            continue;
        }
        if (std::optional<PartialResponse> response =
                response_for(outer, seen / factor, fitted / factor,
                             loss.response().root_weight.head(rows.count()) * factor)) {
            return TransformedProblem{std::move(transformation), std::move(*response)};
        }
    }
    return std::nullopt;
}

}  // namespace cfr
