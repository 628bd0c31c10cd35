#pragma once

#include "trees/tree_task.hpp"

namespace cfr {

/// Python's option table has the meanings, ranges and defaults.
struct GpOptions {
    TreeOptions trees;
    Index population{};
    Index tournament{};
    double crossover_chance{};
    double mutation_chance{};
    bool elitism{};
    bool statistics{};  ///< Keep a record of each generation
};

}  // namespace cfr
