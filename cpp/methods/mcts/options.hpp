#pragma once

// A user sets these for Monte Carlo tree search. Python's option table has the meanings, ranges and
// defaults.

#include <optional>

#include "core/types.hpp"

namespace cfr::mcts {

struct Options {
    std::optional<Index> iterations;
    Index nesting{};  ///< 0 for tree search, or the level of nested search
    double exploration{};
    double memory{};  ///< In bytes

    [[nodiscard]] double share_done(Index playouts) const {
        return iterations ? real(playouts) / real(*iterations) : 0.0;
    }
};

}  // namespace cfr::mcts
