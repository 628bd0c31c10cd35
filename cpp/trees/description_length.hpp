#pragma once

#include "trees/tree_task.hpp"

namespace cfr {

/// The nats that it takes to send the data by way of a formula, after Bartlett, Desmond and
/// Ferreira's "Exhaustive Symbolic Regression".
struct DescriptionLength {
    double residuals = kInfinity;
    double structure = 0.0;
    double parameters = 0.0;

    [[nodiscard]] double total() const { return residuals + structure + parameters; }
};

DescriptionLength description_length(const Tree& tree, const Context& context);

}  // namespace cfr
