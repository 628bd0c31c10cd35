#pragma once

#include <cstdint>
#include <optional>

#include "fit/nelder_mead.hpp"
#include "fraction/fraction.hpp"

namespace cfr {

enum class Start : std::uint8_t { Constant, Random, Average, Solution, Regression };

/// Python's option table has the meanings, ranges and defaults.
struct FractionOptions {
    bool standardised{};  ///< Inputs and target have unit variance
    Index depth{};
    Form form;
    bool integer_only{};
    bool origin{};
    double mutation_rate{};
    Index reset{};
    Index local_search_every{};
    std::optional<double> delta;                ///< Selects the classic fitness
    std::optional<SimplexOptions> nelder_mead;  ///< Replaces Levenberg-Marquardt
    double row_share{};
    bool contiguous{};
    double window_share{};
    double regression_chance{};
    Start start{};
    std::optional<Fraction> solution;  ///< In raw units
    Array parameter_counts;            ///< Of each input, for `aic`
};

}  // namespace cfr
