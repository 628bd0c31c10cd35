#include "expression/roundness.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "core/types.hpp"

namespace cfr {
namespace {

std::optional<double> small_ratio(double value, int largest_denominator) {
    for (int denominator = 1; denominator <= largest_denominator; ++denominator) {
        if (const double ratio = std::round(value * denominator) / denominator;
            std::abs(ratio / value - 1.0) < 1e-9 && std::abs(ratio * denominator) < 1e4) {
            return ratio;
        }
    }
    return std::nullopt;
}

std::optional<double> short_decimal(double value, int digits, double within) {
    // By way of text, since no power of ten beyond 1e22 is exact.
    std::array<char, 32> text{};
    static_cast<void>(std::snprintf(text.data(), text.size(), "%.*e", digits - 1, value));
    const double decimal = std::strtod(text.data(), nullptr);
    return std::abs(decimal / value - 1.0) < within ? std::optional(decimal) : std::nullopt;
}

}  // namespace

double roundest_between(double low, double high) {
    const double middle = low <= 0.0 && 0.0 <= high ? 0.0 : 0.5 * low + 0.5 * high;
    for (int digits = 1; digits < 16 && middle != 0.0; ++digits) {
        if (const auto decimal = short_decimal(middle, digits, 1.0);
            decimal && low <= *decimal && *decimal <= high) {
            return *decimal;
        }
    }
    return middle;
}

double MultipleOfPi::value() const {
    const double factor = std::abs(power) == 1 ? kPi : kPi * kPi;
    return power > 0 ? ratio * factor : ratio / factor;
}

std::optional<MultipleOfPi> multiple_of_pi(double value) {
    for (const int power : {1, -1, 2, -2}) {
        const std::optional<double> ratio = small_ratio(value / std::pow(kPi, power), 32);
        if (ratio && std::abs(*ratio) <= 64.0) {
            return MultipleOfPi{*ratio, power};
        }
    }
    return std::nullopt;
}

std::optional<double> round_value(double value) {
    if (std::abs(value) < 1e-9) {
        return 0.0;
    }
    if (const std::optional<double> ratio = small_ratio(value, 12)) {
        return ratio;
    }
    if (const std::optional<MultipleOfPi> multiple = multiple_of_pi(value)) {
        return multiple->value();
    }
    // A small term beside a large one is known to fewer digits.
    const std::optional<double> decimal = short_decimal(value, 6, 1e-8);
    return decimal ? decimal : short_decimal(value, 3, 3e-6);
}

}  // namespace cfr
