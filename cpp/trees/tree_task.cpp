#include "trees/tree_task.hpp"

#include <algorithm>
#include <cmath>

namespace cfr {
namespace {

constexpr Index kScreeningRows = 160;
constexpr Index kOutskirtRows = 128;
constexpr double kStretch = 1.5;
constexpr std::uint64_t kSampleStream = 1'000;

double pushed_out(double value, Index input, const Data& data) {
    const double centre = data.scaling.centre[input];
    return centre + (value - centre) * kStretch;
}

Box make_margin(const Data& data, const TreeRows& sample) {
    Box margin = data.box;
    for (Index i = 0; i < data.inputs.cols(); ++i) {
        const double low = data.box.low[i];
        margin.low[i] = pushed_out(low, i, data);
        margin.high[i] = pushed_out(data.box.high[i], i, data);
        // An input that is never negative is likely to stay so, but a count or a grade can be 0.
        const auto values = sample.table.full.col(i).array();
        const bool reaches_zero = low == 1.0 && (values == values.floor()).all();
        if (low >= 0.0) {
            margin.low[i] = reaches_zero ? 0.0 : std::max(margin.low[i], 0.5 * low);
        }
    }
    return margin;
}

/// Rows pushed away from the centre: first those that are extreme in some input, then random ones,
/// most of which get one input from beyond its range. They don't depend on the seed, so that the
/// scores of repeated runs can be compared.
TreeTable make_outskirts(const Data& data, const TreeRows& sample, const Box& margin,
                         Random random) {
    const Index inputs = data.inputs.cols();
    const auto raw = sample.inputs();
    Matrix points(kOutskirtRows, inputs);
    const Index extremes = std::min(2 * inputs, kOutskirtRows / 2);
    for (Index i = 0; i < kOutskirtRows; ++i) {
        Index row = random.below(raw.rows());
        if (i < extremes) {
            i % 2 == 0 ? raw.col(i / 2).minCoeff(&row) : raw.col(i / 2).maxCoeff(&row);
        }
        for (Index j = 0; j < inputs; ++j) {
            const bool pushed = i < extremes ? j == i / 2 : random.chance(0.3);
            points(i, j) =
                pushed ? std::max(pushed_out(raw(row, j), j, data), margin.low[j]) : raw(row, j);
        }
        // A steep factor can hide behind another that happens to vanish on the extreme row.
        if (i >= extremes && i % 4 != 0) {
            const Index j = random.below(inputs);
            points(i, j) =
                random.chance(0.6) ? 2.0 * margin.high[j] - data.box.high[j] : margin.low[j];
        }
    }
    return {view_of(points), row_range(0, kOutskirtRows), data.scaling.centre};
}

bool suits_single_precision(const Scaling& scaling, const std::vector<Index>& inputs) {
    const auto suits = [](double centre, double scale) {
        return scale > 1e-5 && scale < 1e6 && std::abs(centre) < 1e3 * scale;
    };
    return suits(scaling.target_centre, scaling.target_scale) &&
           std::all_of(inputs.begin(), inputs.end(),
                       [&](Index i) { return suits(scaling.centre[i], scaling.scale[i]); });
}

TreeOptions with_tables(TreeOptions options, const Data& data) {
    if (!options.tables || &options.tables->data != &data) {
        options.tables = std::make_shared<const TreeTables>(data, options);
    }
    return options;
}

}  // namespace

TreeRows::TreeRows(const Data& data, const Objective& kind, const RowList& rows)
    : table(data.inputs, rows, data.scaling.centre),
      held_loss(Loss::calibrated(
          {kind, data.observed, rows, data.scaling.target_centre, data.scaling.target_scale})) {}

TreeTables::TreeTables(const Data& data, const TreeOptions& options)
    : data(data),
      sample(data, *options.objective,
             data.at_most(options.classic ? data.rows() : kSampleRows,
                          Random(options.seed, kSampleStream))),
      screening(data, *options.objective,
                data.at_most(kScreeningRows, Random(options.seed, kSampleStream + 2))),
      margin(make_margin(data, sample)),
      outskirts(make_outskirts(data, sample, margin, Random(0, kSampleStream + 1))) {}

TreeTask::TreeTask(const Data& data, const TreeOptions& options)
    : data(data),
      options(with_tables(options, data)),
      sample(this->options.tables->sample),
      screening(this->options.tables->screening),
      inputs(data.varying_inputs()),
      functions(options.language.with_arity(1)),
      connectives(options.language.with_arity(2)),
      fits_single_precision(!options.double_only && suits_single_precision(data.scaling, inputs)) {}

}  // namespace cfr
