#pragma once

#include "core/data.hpp"
#include "fit/objective.hpp"

namespace cfr {

/// A working copy of some rows, in the units of the search. Padding repeats the last row.
struct Sample {
    Sample(const Data& data, const ObjectiveKind& kind, RowList chosen_rows);

    RowList source_rows;
    Matrix inputs;  ///< With a last column of ones
    Objective objective;

    [[nodiscard]] Index rows() const { return length(source_rows); }
    [[nodiscard]] Index padded_rows() const { return inputs.rows(); }
};

}  // namespace cfr
