#pragma once

// These functions find the simple numbers that the constants of an exact fit may stand for.

#include <optional>

namespace cfr {

/// ratio × π^power
struct MultipleOfPi {
    double ratio;
    int power;

    [[nodiscard]] double value() const;
};

/// A small ratio times π, π² or their reciprocals, if the value is one but for rounding.
std::optional<MultipleOfPi> multiple_of_pi(double value);

/// 0, a small ratio, a short decimal or a multiple of π, if the value is one but for rounding.
std::optional<double> round_value(double value);

/// A number in this range with as few digits as any.
double roundest_between(double low, double high);

}  // namespace cfr
