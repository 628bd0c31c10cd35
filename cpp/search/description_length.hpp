#pragma once

// Grammar search chooses by the length of a formula's description of the data.

#include "search/judge.hpp"

namespace cfr {

/// The nats that it takes to send the data by way of a formula, after Bartlett, Desmond and
/// Ferreira's "Exhaustive Symbolic Regression".
struct DescriptionLength {
    double residuals = kInfinity;
    double structure = 0.0;
    double parameters = 0.0;

    [[nodiscard]] double total() const { return residuals + structure + parameters; }
};

/// The candidate's parameters must be the constants of its formula.
DescriptionLength description_length(Candidate& candidate, const Point& point,
                                     const Prices& prices);

}  // namespace cfr
