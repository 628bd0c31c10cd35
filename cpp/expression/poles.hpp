#pragma once

#include <cstdint>

#include "core/types.hpp"

namespace cfr {

enum class Poles : std::uint8_t { None, Inside, Unknown };

/// What is known of a model's poles in a box.
struct Certificate {
    Poles poles = Poles::Unknown;
    Array witness;  ///< If there is a pole: a point at it or beyond it
};

}  // namespace cfr
