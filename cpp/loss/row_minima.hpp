#pragma once

// A user's function gives no target, so each row's best prediction is searched for.

#include "core/data.hpp"

namespace cfr {

struct RowMinima {
    Array place;
    Array value;
};

/// Minimises each row's loss within `reach` of `start`, by golden sections on all rows at once.
/// A row stays at its start unless it finds a lower loss.
RowMinima row_minima(const RowLoss& loss, const Array& start, double reach, int sections = 50);

}  // namespace cfr
