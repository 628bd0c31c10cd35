#include "portfolio/view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "expression/interpreter.hpp"

namespace cfr {
namespace {

constexpr double kLargestTarget = 1e100;
constexpr int kOutersTried = 10;
constexpr double kLeastSoundShare = 0.85;

/// function(u^power), for a power of ±1, and the function that undoes the first.
struct Outer {
    std::optional<Op> function;
    Op inverse;
    double power;
    double weight;

    [[nodiscard]] Expression around(const Expression& inner) const {
        const Expression value = function ? apply(*function, inner) : inner;
        return power > 0.0 ? value : apply(Op::Div, Expression::fixed(1.0), value);
    }
    [[nodiscard]] Array undo(const Array& values) const {
        return values.unaryExpr([&](double value) {
            value = power > 0.0 ? value : 1.0 / value;
            return function ? value_of(inverse, value) : value;
        });
    }
    [[nodiscard]] bool is_in(const Language& language) const {
        return (!function || language.has(*function)) && (power > 0.0 || language.has(Op::Div));
    }
};

constexpr std::array<Outer, 7> kOuters{{
    {std::nullopt, Op::Constant, 1.0, 3.0},
    {std::nullopt, Op::Constant, -1.0, 1.0},
    {Op::Exp, Op::Log, 1.0, 1.0},
    {Op::Sqrt, Op::Square, 1.0, 1.0},
    {Op::Sqrt, Op::Square, -1.0, 0.8},
    {Op::Asin, Op::Sin, 1.0, 0.5},
    {Op::Acos, Op::Cos, 1.0, 0.3},
}};

/// The weights undo what the view does to the errors. They come from the fit, which has no noise.
std::optional<Aim> aim_for(const Outer& outer, const Array& seen, const Array& fitted,
                           const Array& root_weight) {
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
    return Aim{kept, kept_weight / kept_weight.maxCoeff(), 1e-15 * kept.abs().mean()};
}

}  // namespace

Expression View::around(const Expression& inner) const {
    return reduction.factor * kOuters[outer].around(substituted(inner, reduction.groups));
}

void View::persist(Archive& archive) {
    archive(reduction.factor, reduction.groups);
    archive.within(outer, 0, length(kOuters) - 1);
}

std::optional<PosedView> draw_view(const Tree& fit, const TreeRows& rows, bool may_be_plain,
                                   const Bench& bench) {
    Random& random = bench.random;
    const double error = std::max(std::sqrt(fit.variance), 1e-4);
    const double tolerance = std::min(0.3, error * std::pow(10.0, random.uniform(0.0, 1.7)));
    View view{reduce(fit.expression, tolerance, bench.on(bench.task.glance))};
    const Index groups = length(view.reduction.groups);
    const bool reduces = groups < length(fit.expression.used_inputs());

    const Matrix inputs = rows.inputs();
    const Array fitted = evaluate(fit.expression, view_of(inputs));
    Array factor = evaluate(view.reduction.factor, view_of(inputs));
    if ((fitted * factor).sum() < 0.0) {  // Roots and exponentials are positive.
        view.reduction.factor = Expression::fixed(-1.0) * view.reduction.factor;
        factor = -factor;
    }
    const Objective& objective = rows.objective;
    const Array seen = objective.target().head(rows.count()) * objective.target_scale() +
                       bench.task.data.scaling.target_centre;
    bench.effort.work += 2e4 + real(rows.count()) * (5.0 * real(fit.expression.size()) + 100.0);
    for (int attempt = 0; attempt < kOutersTried && groups > 0; ++attempt) {
        const Outer& outer = random.pick_weighted(kOuters);
        view.outer = &outer - kOuters.data();
        if (!outer.is_in(bench.language()) || (view.outer == 0 && !reduces && !may_be_plain)) {
            continue;
        }
        if (std::optional<Aim> aim = aim_for(outer, seen / factor, fitted / factor,
                                             objective.root_weight().head(rows.count()) * factor)) {
            return PosedView{std::move(view), std::move(*aim)};
        }
    }
    return std::nullopt;
}

}  // namespace cfr
