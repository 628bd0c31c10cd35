#pragma once

// A sample is some of the training rows, with their loss. Each kind of model reads the inputs in
// its own layout, which is made when it is first asked for. Padding repeats the last row.

#include "core/lazy.hpp"
#include "curves/tree_curve.hpp"

namespace cfr {

class Sample {
public:
    /// The data must outlive it.
    Sample(const Data& data, const Objective& objective, RowList rows)
        : source_rows(std::move(rows)),
          data_(data),
          loss_(Loss::calibrated({objective, data.observed, source_rows, data.scaling.target_centre,
                                  data.scaling.target_scale})) {}

    [[nodiscard]] Index count() const { return length(source_rows); }
    [[nodiscard]] Index padded_count() const { return round_up(count(), kStripRows); }
    [[nodiscard]] const Loss& loss() const { return *loss_; }

    /// The raw inputs, with no padding, and with no copy if the sample is all rows.
    [[nodiscard]] InputView inputs() const {
        const auto copy = [&]() -> Matrix {
            return data_.inputs(source_rows, Eigen::indexing::all);
        };
        return count() == data_.rows() ? data_.inputs : view_of(copy_.get(copy));
    }

    [[nodiscard]] const TreeTable& table() const {
        return table_.get(
            [&] { return TreeTable(data_.inputs, source_rows, data_.scaling.centre); });
    }

    /// The inputs in the search's units, and a last column of ones.
    [[nodiscard]] const Matrix& scaled() const {
        return scaled_.get([&] {
            Matrix values = Matrix::Ones(padded_count(), data_.inputs.cols() + 1);
            for (Index i = 0; i < values.rows(); ++i) {
                const auto raw = data_.inputs.row(source_rows[std::min(i, count() - 1)]);
                values.row(i).head(raw.size()) =
                    (raw.array().transpose() - data_.scaling.centre) / data_.scaling.scale;
            }
            return values;
        });
    }

    const RowList source_rows;

private:
    const Data& data_;
    std::unique_ptr<const Loss> loss_;
    Lazy<Matrix> copy_;
    Lazy<TreeTable> table_;
    Lazy<Matrix> scaled_;
};

}  // namespace cfr
