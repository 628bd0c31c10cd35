#pragma once

// A box is the region of the inputs, or of the parameters, that something is claimed of.

#include "core/types.hpp"

namespace cfr {

/// A closed range for each input.
struct Box {
    Array low;
    Array high;

    [[nodiscard]] Array middle() const { return 0.5 * low + 0.5 * high; }
    [[nodiscard]] Array radius() const { return 0.5 * high - 0.5 * low; }
    [[nodiscard]] Vector nearest(const Vector& point) const {
        return point.array().max(low).min(high);
    }
};

}  // namespace cfr
