#include "trees/tree_task.hpp"

#include <algorithm>
#include <cmath>

namespace cfr {
namespace {

constexpr Index kSampleRows = 3'000;
constexpr Index kGlanceRows = 160;
constexpr Index kOutskirtRows = 128;
constexpr double kStretch = 1.5;
constexpr std::uint64_t kSampleStream = 1'000;

double pushed_out(double value, Index input, const Data& data) {
    const double centre = data.scaling.centre[input];
    const double further = centre + (value - centre) * kStretch;
    // An input that is never negative is likely to stay so.
    return data.box.low[input] >= 0.0 ? std::max(further, 0.5 * data.box.low[input]) : further;
}

Box make_margin(const Data& data) {
    Box margin = data.box;
    for (Index i = 0; i < data.inputs.cols(); ++i) {
        margin.low[i] = pushed_out(margin.low[i], i, data);
        margin.high[i] = pushed_out(margin.high[i], i, data);
    }
    return margin;
}

/// Rows pushed away from the centre: first those that are extreme in some input, then random ones.
TreeTable make_outskirts(const Data& data, const TreeRows& sample, Random random) {
    const Index inputs = data.inputs.cols();
    const auto raw = sample.table.full.topLeftCorner(sample.count(), inputs);
    Matrix points(kOutskirtRows, inputs);
    const Index extremes = std::min(2 * inputs, kOutskirtRows / 2);
    for (Index i = 0; i < kOutskirtRows; ++i) {
        Index row = random.below(raw.rows());
        if (i < extremes) {
            i % 2 == 0 ? raw.col(i / 2).minCoeff(&row) : raw.col(i / 2).maxCoeff(&row);
        }
        for (Index j = 0; j < inputs; ++j) {
            const bool pushed = i < extremes ? j == i / 2 : random.chance(0.3);
            points(i, j) = pushed ? pushed_out(raw(row, j), j, data) : raw(row, j);
        }
    }
    const InputView view(points.data(), points.rows(), inputs, {points.rows(), 1});
    return {view, row_range(0, kOutskirtRows), data.scaling.centre};
}

bool suits_single_precision(const Scaling& scaling, const std::vector<Index>& inputs) {
    const auto suits = [](double centre, double scale) {
        return scale > 1e-5 && scale < 1e6 && std::abs(centre) < 1e3 * scale;
    };
    return suits(scaling.target_centre, scaling.target_scale) &&
           std::all_of(inputs.begin(), inputs.end(),
                       [&](Index i) { return suits(scaling.centre[i], scaling.scale[i]); });
}

}  // namespace

TreeRows::TreeRows(const Data& data, const ObjectiveKind& kind, const RowList& rows)
    : table(data.inputs, rows, data.scaling.centre),
      objective(kind, data.observed, rows, data.scaling.target_centre, data.scaling.target_scale) {}

TreeTask::TreeTask(const Data& data, const TreeOptions& options)
    : data(data),
      options(options),
      sample(data, *options.objective,
             data.at_most(options.classic ? data.rows() : kSampleRows,
                          Random(options.seed, kSampleStream))),
      glance(data, *options.objective,
             data.at_most(kGlanceRows, Random(options.seed, kSampleStream + 2))),
      outskirts(make_outskirts(data, sample, Random(options.seed, kSampleStream + 1))),
      margin(make_margin(data)),
      inputs(data.varying_inputs()),
      functions(options.language.with_arity(1)),
      connectives(options.language.with_arity(2)),
      fits_single_precision(suits_single_precision(data.scaling, inputs)) {}

}  // namespace cfr
