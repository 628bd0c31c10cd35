#pragma once

// Noise that grows with the value is the same everywhere once both the data and the model have gone
// through a transformation h (Carroll and Ruppert 1988).

#include <cstdint>

#include "core/archive.hpp"

namespace cfr {

/// The size of the noise goes with 1, with √(|y| + floor), or with |y| + floor.
enum class NoiseFamily : std::uint8_t { Constant, Root, Relative };

struct Noise {
    NoiseFamily family = NoiseFamily::Constant;
    double floor = 0.0;   ///< It is positive for the last two, so that a value may have any sign.
    bool is_pure = true;  ///< The floor is far below every row, and only keeps h finite.

    /// A fit on the scale of h gives the median. With the variance of h(y) here, it gives the mean.
    double skew = 0.0;

    /// A row whose error goes with its neighbours' is worth only this share of an independent one.
    double row_worth = 1.0;

    /// This is h.
    [[nodiscard]] Array transformed(const Array& values) const {
        if (family == NoiseFamily::Constant) {
            return values;
        }
        const Array size = values.abs();
        return values.sign() *
               (family == NoiseFamily::Root
                    ? (2.0 * size / ((size + floor).sqrt() + std::sqrt(floor))).eval()
                    : (size / floor).log1p().eval());
    }

    /// This undoes h.
    [[nodiscard]] Array restored(const Array& values) const {
        if (family == NoiseFamily::Constant) {
            return values;
        }
        const Array size = values.abs();
        return values.sign() * (family == NoiseFamily::Root
                                    ? (size * (0.25 * size + std::sqrt(floor))).eval()
                                    : (floor * size.expm1()).eval());
    }

    /// The noise's relative size at these values, which is 1/h'.
    [[nodiscard]] Array size_at(const Array& values) const {
        if (family == NoiseFamily::Constant) {
            return Array::Ones(values.size());
        }
        return family == NoiseFamily::Root ? (values.abs() + floor).sqrt().eval()
                                           : (values.abs() + floor).eval();
    }

    /// Moves medians to their means, or back for the direction -1. It suits values of one sign.
    [[nodiscard]] Array unskewed(const Array& values, double sign, double direction = 1.0) const {
        const double step = direction * skew;
        return family == NoiseFamily::Root
                   ? (values + 0.25 * sign * step).eval()
                   : (values + (values + sign * floor) * std::expm1(0.5 * step)).eval();
    }

    void persist(Archive& archive) {
        archive.within(family, NoiseFamily::Constant, NoiseFamily::Relative);
        archive.within(floor, family == NoiseFamily::Constant ? 0.0 : kTiny, 1.0 / kTiny);
        archive(is_pure);
    }
};

}  // namespace cfr
