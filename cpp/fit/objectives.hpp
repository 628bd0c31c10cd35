#pragma once

#include <cstdint>
#include <string_view>

namespace cfr {

/// What an objective does with the errors.
enum class Family : std::uint8_t {
    Squares,
    Absolute,
    MedianAbsolute,
    Above,  ///< Steep where the model is below the data
    Below,
    MedianError,
    Pearson,
    Theil,
    Agreement,
    Akaike,
    Custom,  ///< A user's function
};

/// What each error is multiplied by first.
enum class Factor : std::uint8_t { One, OverY, OverDy, YOverDy };

/// What the weighted sum over rows is divided by.
enum class Divisor : std::uint8_t { One, Rows, Weights, Variance, Steps };

struct ObjectiveKind {
    std::string_view name;
    Family family;
    Factor factor;
    Divisor divisor;
    bool penalised;  ///< The classic fitness multiplies it by 1 + δ × inputs used

    [[nodiscard]] constexpr bool needs_dy() const {
        return factor == Factor::OverDy || factor == Factor::YOverDy;
    }
};

// NOLINTNEXTLINE(*-avoid-c-arrays): the table sets its length
inline constexpr ObjectiveKind kObjectives[] = {
    {"mse", Family::Squares, Factor::One, Divisor::Weights, true},
    {"nmse", Family::Squares, Factor::One, Divisor::Variance, true},
    {"cw", Family::Squares, Factor::OverDy, Divisor::Weights, true},
    {"cwy", Family::Squares, Factor::YOverDy, Divisor::Weights, true},
    {"abserr", Family::Absolute, Factor::One, Divisor::One, true},
    {"mwe", Family::Absolute, Factor::One, Divisor::Rows, true},
    {"mre", Family::Absolute, Factor::OverY, Divisor::Weights, false},
    {"mwrae", Family::Absolute, Factor::OverY, Divisor::Rows, true},
    {"uwae", Family::Absolute, Factor::YOverDy, Divisor::One, true},
    {"mase", Family::Absolute, Factor::One, Divisor::Steps, false},
    {"med.ae", Family::MedianAbsolute, Factor::One, Divisor::Weights, false},
    {"ub", Family::Above, Factor::One, Divisor::Weights, true},
    {"lb", Family::Below, Factor::One, Divisor::Weights, true},
    {"med.err", Family::MedianError, Factor::One, Divisor::Variance, false},
    {"pearson", Family::Pearson, Factor::One, Divisor::Variance, false},
    {"theil", Family::Theil, Factor::One, Divisor::Variance, false},
    {"emc", Family::Agreement, Factor::One, Divisor::Variance, false},
    {"aic", Family::Akaike, Factor::One, Divisor::Weights, false},
};

inline constexpr ObjectiveKind kCustomObjective{"custom", Family::Custom, Factor::One,
                                                Divisor::Weights, true};

/// Throws std::invalid_argument if there is none of that name.
const ObjectiveKind& find_objective(std::string_view name);

}  // namespace cfr
