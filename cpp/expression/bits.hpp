#pragma once

// These functions give a number's bit pattern, and turn one back.

#include <Eigen/Core>
#include <cstdint>

namespace cfr {

EIGEN_ALWAYS_INLINE std::uint32_t bits_of(float value) {
    return Eigen::numext::bit_cast<std::uint32_t>(value);
}
EIGEN_ALWAYS_INLINE std::uint64_t bits_of(double value) {
    return Eigen::numext::bit_cast<std::uint64_t>(value);
}
EIGEN_ALWAYS_INLINE float from_bits(std::uint32_t bits) {
    return Eigen::numext::bit_cast<float>(bits);
}
EIGEN_ALWAYS_INLINE double from_bits(std::uint64_t bits) {
    return Eigen::numext::bit_cast<double>(bits);
}

}  // namespace cfr
