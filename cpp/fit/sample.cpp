#include "fit/sample.hpp"

#include <algorithm>
#include <utility>

namespace cfr {

Sample::Sample(const Data& data, const Objective& kind, RowList chosen_rows)
    : source_rows(std::move(chosen_rows)),
      inputs(round_up(rows(), kStripRows), data.inputs.cols() + 1),
      held_loss(Loss::calibrated({kind, data.observed, source_rows, data.scaling.target_centre,
                                  data.scaling.target_scale})) {
    const Scaling& scaling = data.scaling;
    for (Index i = 0; i < padded_rows(); ++i) {
        const Index row = source_rows[std::min(i, rows() - 1)];
        for (Index j = 0; j < data.inputs.cols(); ++j) {
            inputs(i, j) = (data.inputs(row, j) - scaling.centre[j]) / scaling.scale[j];
        }
    }
    inputs.rightCols(1).setOnes();
}

}  // namespace cfr
