#include "methods/fraction/regression.hpp"

#include "linalg/qr.hpp"

namespace cfr {
namespace {

/// The error y·Q[1] - Q[0] is linear in each tail t: slope·t + offset. On each row it is 0 for the
/// one value of the tail that fits exactly.
struct TailError {
    Array slope;
    Array offset;
};

Array cleared_error(const Fraction& fraction, const Sample& sample) {
    Kernel kernel(fraction);
    Array result(sample.padded_count());
    for (Index first = 0; first < result.size(); first += kStripRows) {
        kernel.visit(sample.scaled(), first);
        result.segment<kStripRows>(first) =
            sample.loss().response().target.segment<kStripRows>(first) * kernel.denominator() -
            kernel.continuant(0);
    }
    return result;
}

void set_term(Fraction& fraction, Index row, const std::vector<Index>& columns,
              const Vector& values) {
    fraction.remove_rows(row, fraction.form.rows_per_term());
    fraction.insert_rows(row, fraction.form.rows_per_term());
    CFR_CHECK(length(columns) == values.size());
    for (Index i = 0; i < length(columns); ++i) {
        fraction.set(row, columns[i], values[i]);
    }
}

TailError error_by_tail(Fraction fraction, Index level, const Sample& sample) {
    fraction.set_depth(level);
    set_term(fraction, fraction.g(level), {}, {});
    Array offset = cleared_error(fraction, sample);
    const Index row = fraction.g(level);
    const double step = 1.0 / fraction.form.unit_of(row);  // One that rounding leaves alone
    fraction.set(row, fraction.constant(), step);
    return {(cleared_error(fraction, sample) - offset) / step, std::move(offset)};
}

Vector regress(Matrix design, const Array& target, const FractionContext& context) {
    const Array& root_weight = context.loss().response().root_weight;
    const Array weight =
        (target.isFinite() && design.array().isFinite().rowwise().all()).select(root_weight, 0.0);
    design =
        (weight > 0.0).replicate(1, design.cols()).select(design.array().colwise() * weight, 0.0);
    context.effort.spend(0.3 * real(design.size() * (design.cols() + 10)));
    return linear_regression(design, (weight > 0.0).select(target * weight, 0.0));
}

/// If the fraction uses none, these are all that vary.
std::vector<Index> inputs_in_use(const Fraction& fraction, const FractionSpace& space) {
    std::vector<Index> inputs;
    std::copy_if(space.inputs.begin(), space.inputs.end(), std::back_inserter(inputs),
                 [&](Index input) { return fraction.active.col(input).any(); });
    return inputs.empty() ? space.inputs : inputs;
}

}  // namespace

void fit_levels_by_regression(Fraction& fraction, Index first_level,
                              const FractionContext& context) {
    const Sample& sample = context.rows;
    std::vector<Index> columns = inputs_in_use(fraction, context.space);
    columns.push_back(fraction.constant());
    const Matrix design = sample.scaled()(Eigen::placeholders::all, columns);

    const TailError above = error_by_tail(fraction, first_level, sample);
    Array wanted = -above.offset / above.slope;
    for (Index level = first_level; level <= fraction.depth() && !context.budget.expired();
         ++level) {
        Vector fitted = regress(design, wanted, context);
        if (level < fraction.depth()) {
            // Shifting the residuals above 1 keeps their reciprocals, the next target, tame.
            const Array residuals = (wanted - (design * fitted).array()).head(sample.count());
            const double shift =
                std::abs(residuals.isFinite().select(residuals, 0.0).minCoeff()) + 1.0;
            fitted[fitted.size() - 1] -= shift;
            wanted.head(sample.count()) = (residuals + shift).inverse();
            set_term(fraction, fraction.h(level), {fraction.constant()}, Vector::Ones(1));
        }
        set_term(fraction, fraction.g(level), columns, fitted);
    }
    context.space.constrain(fraction);
}

void add_level_by_regression(Fraction& fraction, const FractionContext& context) {
    // With the last tail at g + h/t, the error is 0 where (its value now)·t + slope·h = 0.
    const Sample& sample = context.rows;
    const Array now = cleared_error(fraction, sample);
    const Array slope = error_by_tail(fraction, fraction.depth(), sample).slope;
    Random& random = context.random;
    const bool keeps_to_used = random.chance(kInputsInUseChance);
    const auto inputs =
        keeps_to_used ? inputs_in_use(fraction, context.space) : context.space.inputs;
    const Index count = random.chance(0.5) ? 1 : std::min(length(inputs), kMostDenominatorInputs);
    std::vector<Index> columns = sample_of(inputs, count, random);
    std::swap(columns.front(), columns[random.below(count)]);  // Its coefficient in t is 1.
    columns.push_back(fraction.constant());

    const Eigen::ArrayXXd values = sample.scaled()(Eigen::placeholders::all, columns);
    Matrix design(values.rows(), 2 * count + 1);
    design << values.rightCols(count).colwise() * now, values.colwise() * slope;
    const Vector fitted = regress(std::move(design), -now * values.col(0), context);
    Vector tail(count + 1);
    tail << 1.0, fitted.head(count);
    fraction.set_depth(fraction.depth() + 1);
    set_term(fraction, fraction.h(fraction.depth() - 1), columns, fitted.tail(count + 1));
    set_term(fraction, fraction.g(fraction.depth()), columns, tail);
}

}  // namespace cfr
