#pragma once

#include <optional>

#include "core/types.hpp"

namespace cfr::mcts {

/// Python's option table has the meanings, ranges and defaults.
struct Options {
    std::optional<Index> iterations;
    Index nesting{};  ///< 0 for tree search, or the level of nested search
    double exploration{};
    double memory{};  ///< In bytes
};

}  // namespace cfr::mcts
