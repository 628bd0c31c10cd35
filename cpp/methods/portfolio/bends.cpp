#include "methods/portfolio/bends.hpp"

#include "methods/portfolio/quadratic.hpp"
#include "methods/portfolio/tuning.hpp"

namespace cfr {

Bends::Bends(const LogTable& table)
    : hessian_(Matrix::Zero(table.input_count(), table.input_count())),
      variances_(table.logarithms().colwise().squaredNorm()) {
    const Index count = table.input_count();
    if (count > kMostQuadraticInputs) {
        return;
    }
    const Observations& observed = table.problem().data().observed;
    const auto fit = fit_quadratic(table.logarithms(), observed.target, observed.weights.sqrt());
    if (!fit) {
        return;
    }
    fit->residuals.abs().maxCoeff(&oddest_row);
    hessian_ = fit->hessian;
}

Array Bends::exponents(Random& random) const {
    // A few steps of the power method end at the strongest bend, and none at any.
    Vector direction = hessian_.col(random.below(hessian_.cols()));
    for (Index steps = random.below(kMostPowerSteps + 1); steps > 0; --steps) {
        direction = (hessian_ * (variances_ * direction.array()).matrix()).normalized().eval();
    }
    const Array effects = direction.array().abs() * variances_.sqrt();
    const Index drawn = random.below(direction.size());
    Index strongest = 0;
    const Index unit =
        effects[drawn] > kLeastBend * effects.maxCoeff(&strongest) ? drawn : strongest;
    const double sign = random.sign();
    const Array whole =
        (sign * random.pick(kUnitExponents) / direction[unit] * direction.array()).round();
    return whole.allFinite() && whole.abs().maxCoeff() <= kLargestExponent
               ? whole
               : Array::Zero(direction.size()).eval();
}

}  // namespace cfr
