#pragma once

// This fits the parameters of a formula that the user gives.

#include "expression/formula.hpp"
#include "search/finish.hpp"
#include "search/noise.hpp"

namespace cfr {

struct FormulaTask {
    Formula formula;
    Vector start;  ///< NaN where none is given
    Box bounds;    ///< Of the parameters
    std::uint64_t seed = 0;
};

struct FormulaFit {
    Front<Found> front;  ///< It is empty if no start gave a finite value on all rows.
    std::string_view stop_reason = "stalled";
    std::int64_t iterations = 0;
    std::int64_t evaluations = 0;
    bool meets_constraints = true;
    std::optional<NoiseModel> noise = {};  ///< If the objective has left it open
};

/// Descends from the start, or from many if it is incomplete. When the time is up, or `go_on` says
/// no on the caller's thread, it returns the best so far.
FormulaFit fit_formula(const Data& given, const Objective& objective, const FormulaTask& task,
                       double seconds, const std::function<bool()>& go_on);

}  // namespace cfr
