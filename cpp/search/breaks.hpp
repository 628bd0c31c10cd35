#pragma once

// Every kind of model that may have a step alternates between its descent and this.

#include "eval/breaks.hpp"
#include "search/context.hpp"

namespace cfr {

inline constexpr int kBreakRounds = 3;  // Arbitrary: a break seldom moves more than once.

/// A better value, if the context's rows have one, for a parameter that moves a step.
inline std::optional<double> moved_break(const Expression& expression,
                                         const std::vector<Index>& places, const Context& context) {
    const Index rows = context.rows.count();
    const auto& [target, root_weight] = context.loss().response();
    context.effort.spend(real(rows) * (60.0 + 4.0 * real(expression.size())));
    const std::optional<Break> found = best_break(
        expression, places, context.rows.inputs(),
        target.head(rows) * context.loss().target_scale() + context.data().scaling.target_centre,
        root_weight.head(rows) / context.loss().target_scale());
    return found && found->value != expression.nodes[places.front()].value
               ? std::optional(found->value)
               : std::nullopt;
}

}  // namespace cfr
