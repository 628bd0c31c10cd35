#include "methods/fraction/space.hpp"

namespace cfr {

FractionSpace::FractionSpace(const Problem& problem, FractionOptions given)
    : problem(problem), options(std::move(given)) {
    const Scaling& scaling = data.scaling;
    options.form.unit = scaling.target_scale;
    const Sample& sample = problem.sample();
    const auto rows = sample.scaled().topLeftCorner(sample.count(), data.inputs.cols()).array();
    const Array mean = rows.colwise().mean();
    const Box margin = stretched_box(data, scaling.centre + scaling.scale * mean, kFractionStretch);
    domain = {scaling.apply(data.box), scaling.apply(margin), mean};
    deviation = (rows.rowwise() - mean.transpose()).square().colwise().mean().sqrt();

    const Index terms = kMostCoefficients / (length(inputs) + 1);
    dense_depth = std::clamp<Index>((terms - 1) / 2, 0, options.depth);
}

Fraction FractionSpace::blank(Index depth) const {
    Form form = options.form;
    form.rounding = rounds_afterwards ? Rounding::Off : form.rounding;
    return {depth, data.inputs.cols(), form};
}

Fraction FractionSpace::constant() const {
    Fraction fraction = blank(0);
    fraction.set(0, fraction.constant(), problem.sample().loss().best_constant());
    constrain(fraction);
    return fraction;
}

Fraction FractionSpace::from_raw(const Fraction& raw) const {
    Fraction fraction = to_search_units(raw, data.scaling);
    fraction.form = blank(0).form;
    fraction.set_depth(fraction.effective_depth());
    return fraction;
}

void FractionSpace::constrain(Fraction& fraction) const {
    if (options.integer_only && !rounds_afterwards) {
        Fraction raw = to_raw_units(fraction, data.scaling);
        raw.coefficients = raw.coefficients.array().round();
        fraction = to_search_units(std::move(raw), data.scaling);
    }
    if (options.origin) {
        fraction.clear(0, fraction.constant());
        if (fraction.depth() > 0) {
            fraction.clear(fraction.h(0), fraction.constant());
        }
    }
}

void Solution::attach(const FractionSpace& space, const Archive& archive) {
    barrier.attach(space.domain);
    const Form form = space.blank(0).form;
    archive.require(fraction.form.base == form.base && fraction.form.rounding == form.rounding &&
                    model().form.base == form.base);
}

}  // namespace cfr
