#pragma once

// The data is a view of the caller's rows, which the core never copies whole.

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "core/box.hpp"
#include "core/noise.hpp"
#include "core/random.hpp"

namespace cfr {

using ArrayView = Eigen::Map<const Array>;
using RowList = std::vector<Index>;

inline RowList row_range(Index first, Index count) {
    RowList rows(count);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
}

/// The units of a search: (raw - centre) / scale.
struct Scaling {
    Array centre;
    Array scale;
    double target_centre = 0.0;
    double target_scale = 1.0;

    [[nodiscard]] Box apply(const Box& raw) const {
        return {(raw.low - centre) / scale, (raw.high - centre) / scale};
    }
};

/// A user's function from the raw predictions for all rows, in order, to each row's loss.
using RowLoss = std::function<Array(const Array&)>;

/// The measured values, in raw units.
struct Observations {
    ArrayView target;
    ArrayView weights;       ///< Positive, or empty if the rows count alike
    ArrayView dy;            ///< Empty if there are no uncertainties
    RowLoss loss = {};       ///< For the objective "custom"
    double precision = 0.0;  ///< The target's rounding error, if it is more than that of storing it
    double input_rounding = 0.0;  ///< See `rounding_within`
    Noise noise = {};             ///< For the loss `transformed_squares`
};

/// The rounding error of arithmetic on the inputs, as a share of their spread. For one as far from
/// 0 as a Unix time it is so large that further terms could fit it, and seem to be a gain.
inline double rounding_within(const Box& box) {
    constexpr double kMost = 1e-10;  // One coarse input mustn't blur the fits that do without it.
    const Array shares = std::numeric_limits<double>::epsilon() * box.middle().abs() / box.radius();
    return shares.size() == 0
               ? 0.0
               : std::min((box.low < box.high).select(shares, 0.0).maxCoeff(), kMost);
}

/// The caller's training rows.
struct Data {
    InputView inputs;
    Observations observed;
    Box box;  ///< Of the inputs, in raw units
    Scaling scaling;
    const RowList* inliers = nullptr;  ///< In order, unless all rows count

    [[nodiscard]] Index rows() const { return inputs.rows(); }
    [[nodiscard]] Index counted_rows() const {
        return inliers != nullptr ? length(*inliers) : rows();
    }

    /// So many of the rows that count, from the one at this place among them.
    [[nodiscard]] RowList counted(Index first, Index count) const {
        return inliers != nullptr
                   ? RowList(inliers->begin() + first, inliers->begin() + first + count)
                   : row_range(first, count);
    }

    /// All rows that count, or a random `most` of them, in order. A user's loss must see all.
    [[nodiscard]] RowList at_most(Index most, Random random = {0, 0}) const {
        const Index count = counted_rows();
        if (count <= most || observed.loss) {
            return counted(0, count);
        }
        RowList chosen = random.sample(most, count);
        if (inliers != nullptr) {
            std::transform(chosen.begin(), chosen.end(), chosen.begin(),
                           [&](Index i) { return (*inliers)[i]; });
        }
        return chosen;
    }

    /// A few thousand rows at most, evenly spaced, for a look that needs no copy.
    [[nodiscard]] InputView spaced_rows() const {
        const Index step = 1 + rows() / 4'096;
        return {inputs.data(),
                (rows() + step - 1) / step,
                inputs.cols(),
                {inputs.outerStride(), step * inputs.innerStride()}};
    }

    /// The inputs that aren't constant: no others can tell a model anything.
    [[nodiscard]] std::vector<Index> varying_inputs() const {
        std::vector<Index> varying;
        for (Index i = 0; i < inputs.cols(); ++i) {
            if (box.low[i] < box.high[i]) {
                varying.push_back(i);
            }
        }
        return varying;
    }
};

/// The least and the greatest value of each input, as two columns.
inline Matrix ranges_of(const InputView& inputs) {
    constexpr Index kRowsAtOnce = 256;  // So that a table in C order is read from memory once
    Matrix ranges(inputs.cols(), 2);
    ranges.col(0).setConstant(kInfinity);
    ranges.col(1).setConstant(-kInfinity);
    for (Index first = 0; first < inputs.rows(); first += kRowsAtOnce) {
        const auto block = inputs.middleRows(first, std::min(kRowsAtOnce, inputs.rows() - first));
        ranges.col(0) = ranges.col(0).cwiseMin(block.colwise().minCoeff().transpose());
        ranges.col(1) = ranges.col(1).cwiseMax(block.colwise().maxCoeff().transpose());
    }
    return ranges;
}

}  // namespace cfr
