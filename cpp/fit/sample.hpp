#pragma once

#include "core/data.hpp"
#include "loss/loss.hpp"

namespace cfr {

/// A working copy of some rows, in the units of the search. Padding repeats the last row.
struct Sample {
    Sample(const Data& data, const Objective& kind, RowList chosen_rows);

    RowList source_rows;
    Matrix inputs;  ///< With a last column of ones
    std::unique_ptr<const Loss> held_loss;
    const Loss& loss = *held_loss;

    [[nodiscard]] Index rows() const { return length(source_rows); }
    [[nodiscard]] Index padded_rows() const { return inputs.rows(); }
};

}  // namespace cfr
