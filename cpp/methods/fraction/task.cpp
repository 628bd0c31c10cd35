#include "methods/fraction/task.hpp"

#include <utility>

namespace cfr {
namespace {

// More rows would tell structures apart a little better, but leave time to try fewer of them.
constexpr std::uint64_t kRowStream = 1'000;

}  // namespace

Task::Task(const Data& data, FractionOptions options)
    : data(data),
      options(std::move(options)),
      sample(data, *this->options.objective,
             data.at_most(this->options.classic ? data.rows() : kSearchRows,
                          Random(this->options.seed, kRowStream))),
      domain(data.scaling.apply(data.box),
             sample.inputs.topLeftCorner(sample.rows(), data.inputs.cols()).colwise().mean()),
      inputs(data.varying_inputs()),
      deviation((sample.inputs.topLeftCorner(sample.rows(), data.inputs.cols()).array().rowwise() -
                 domain.reference.transpose())
                    .square()
                    .colwise()
                    .mean()
                    .sqrt()) {
    this->options.form.unit = data.scaling.target_scale;
}

Fraction Task::blank(Index depth) const {
    Form form = options.form;
    form.rounding = rounds_afterwards() ? Rounding::Off : form.rounding;
    return {depth, data.inputs.cols(), form};
}

Index Task::dense_depth() const {
    // One step of a fit takes the cube of the coefficients, and no time limit can cut it short.
    constexpr Index kMostCoefficients = 500;
    const Index terms = kMostCoefficients / (length(inputs) + 1);
    return options.classic ? options.depth : std::clamp<Index>((terms - 1) / 2, 0, options.depth);
}

Fraction Task::constant() const {
    Fraction fraction = blank(0);
    fraction.set(0, fraction.constant(), sample.loss.best_constant());
    constrain(fraction);
    return fraction;
}

bool Task::rounds_afterwards() const {
    return !options.classic && (options.integer_only || options.form.rounding != Rounding::Off);
}

void Task::constrain(Fraction& fraction) const {
    if (options.integer_only && options.classic) {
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

void Solution::attach(const Task& task, const Archive& archive) {
    barrier.attach(task.domain);
    const Form form = task.blank(0).form;
    archive.require(fraction.form.base == form.base && fraction.form.rounding == form.rounding &&
                    model().form.base == form.base && !(barrier.enabled() && task.options.classic));
}

}  // namespace cfr
