#pragma once

// A constraint is a promise about every model that a search returns.

#include <memory>
#include <optional>

#include "core/budget.hpp"
#include "expression/certificate.hpp"
#include "expression/expression.hpp"
#include "fraction/fraction.hpp"

namespace cfr {

/// A model as the user gets it, in raw units.
struct Model {
    Expression formula;
    std::optional<Fraction> fraction = {};  ///< The same function, if it was found as a fraction
    bool is_standard = false;               ///< It was found as one of the standard curves.
};

/// How hard a check tries before it says that it doesn't know.
enum class Rigour : std::uint8_t { Glance, Search, Thorough, Final };

/// A subproblem asks for a part of a model, as a formula of inputs that are derived from ours.
struct Derivation {
    const Data& data;  ///< The subproblem's, which must outlive its constraints
    Index most_nodes;  ///< The room that the whole leaves for the part
};

class Constraint {
public:
    virtual ~Constraint() = default;

    [[nodiscard]] virtual Certificate check(const Model& model, Rigour rigour,
                                            Effort& effort) const = 0;

    /// What it asks of the part, or null if only the whole can be checked.
    [[nodiscard]] virtual std::shared_ptr<const Constraint> through(
        const Derivation& derivation) const = 0;
};

inline Certificate holds_if(bool condition) {
    return {condition ? Verdict::Holds : Verdict::Broken};
}

}  // namespace cfr
