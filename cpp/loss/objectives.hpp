#pragma once

// An objective is what users name: a kind of loss, and how it weighs and averages the rows.

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace cfr {

class Loss;
struct LossSetting;

/// What other code, Python's too, may know of a kind of loss.
struct LossTraits {
    bool is_sum_of_squares;
    bool has_surrogate;  ///< It overrides `Loss::residuals`.
    bool is_error_size;  ///< Its value is least for an exact fit, and grows with the errors.
    bool is_akaike;      ///< It sets its own price on parameters, in place of a search's.
};

/// What each error is multiplied by first.
enum class Factor : std::uint8_t { One, OverY, OverDy, YOverDy };

/// What the weighted sum over rows is divided by.
enum class Divisor : std::uint8_t { One, Rows, Weights, Variance, Steps };

/// What is left for the data to say of the noise.
enum class OpenNoise : std::uint8_t { None, Any, Relative, Outliers };

struct Objective {
    std::string_view name;
    std::unique_ptr<Loss> (*make)(const LossSetting&);
    LossTraits traits;
    Factor factor;
    Divisor divisor;
    bool penalised;  ///< The classic fitness multiplies it by 1 + δ × inputs used.

    OpenNoise open = OpenNoise::None;  ///< With any other, the loss is only that of a first fit.

    /// The sum of squares that weighs the rows as this does.
    [[nodiscard]] Objective as_squares() const;
};

/// The last of them is "custom", which stands for a user's function.
const std::vector<Objective>& objectives();

/// Least squares on the scale of the observations' `noise`.
Objective transformed_squares();

/// Throws std::invalid_argument if there is none of that name.
const Objective& find_objective(std::string_view name);

}  // namespace cfr
