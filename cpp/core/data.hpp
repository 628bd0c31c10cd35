#pragma once

#include <numeric>
#include <vector>

#include "core/box.hpp"
#include "core/random.hpp"
#include "core/types.hpp"

namespace cfr {

using ArrayView = Eigen::Map<const Array>;
using RowList = std::vector<Index>;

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

/// The measured values, in raw units.
struct Observations {
    ArrayView target;
    ArrayView weights;  ///< Positive, or empty if the rows count alike
    ArrayView dy;       ///< Empty if there are no uncertainties
};

/// The caller's training rows.
struct Data {
    InputView inputs;
    Observations observed;
    Box box;  ///< Of the inputs, in raw units
    Scaling scaling;

    [[nodiscard]] Index rows() const { return inputs.rows(); }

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

inline RowList row_range(Index first, Index count) {
    RowList rows(count);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
}

/// All of `total` rows, or a random `most` of them, in order.
inline RowList at_most(Index most, Index total, Random random) {
    return total <= most ? row_range(0, total) : random.sample(most, total);
}

}  // namespace cfr
