#pragma once

#include "core/types.hpp"

namespace cfr {

/// Python's option table has the meanings, ranges and defaults.
struct GpOptions {
    Index population{};
    Index tournament{};
    double crossover_chance{};
    double mutation_chance{};
    bool elitism{};
    bool statistics{};  ///< Keep a record of each generation
};

}  // namespace cfr
