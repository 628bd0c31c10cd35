#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/types.hpp"
#include "expression/bits.hpp"
#include "expression/coefficients.hpp"

// Single-precision functions without branches, for the compiler to vectorise. They are as accurate
// as the rounding of their arguments allows, which is about half the work of Eigen's. Each
// polynomial has a relative error below 1e-8.
namespace cfr::single {

// Adding this rounds to a whole number, and leaves that in the low bits.
inline constexpr float kRounder = 12582912.0F;

/// (-1)^parity · sin(x - half_turns·π), where that angle is within a quarter turn.
inline float reduced_sine(float x, float half_turns, std::uint32_t parity) {
#ifdef __FMA__
    const float r = std::fma(-half_turns, kPiFused[1], std::fma(-half_turns, kPiFused[0], x));
#else
    const float r =
        x - half_turns * kPiUnfused[0] - half_turns * kPiUnfused[1] - half_turns * kPiUnfused[2];
#endif
    const float z = r * r;
    const float tail = (kSin[3] + z * kSin[2]) + z * z * (kSin[1] + z * kSin[0]);
    // Past 10^7 an argument has no digits left, but the result must stay within a sine's range.
    const std::uint32_t kept = z > 4.0F ? 0U : ~0U;
    return from_bits((bits_of(r + r * z * tail) ^ (parity << 31U)) & kept);
}

inline float sin(float x) {
    const float rounded = x * 0.318309886F + kRounder;
    return reduced_sine(x, rounded - kRounder, bits_of(rounded));
}

inline float cos(float x) {
    const float rounded = (x * 0.318309886F + 0.5F) + kRounder;
    return reduced_sine(x, (rounded - kRounder) - 0.5F, bits_of(rounded));
}

EIGEN_ALWAYS_INLINE float log(float x) {
    // x = m·2^e with m near 1, and log m = 2·atanh((m - 1)/(m + 1)).
    constexpr std::uint32_t kRootHalf = 0x3f3504f3U;
    constexpr float kLargest = std::numeric_limits<float>::infinity();
    const std::uint32_t shifted = bits_of(x) + (0x3f800000U - kRootHalf);
    const auto exponent = static_cast<float>(static_cast<std::int32_t>(shifted >> 23U) - 127);
    const float m = from_bits((shifted & 0x7fffffU) + kRootHalf);
    const float s = (m - 1.0F) / (m + 1.0F);
    const float z = s * s;
    const float value =
        exponent * 0.693147181F + s * (2.0F + z * (kLog[2] + z * (kLog[1] + z * kLog[0])));
    // All bits set are a NaN.
    const float marked = from_bits(bits_of(x < kLargest ? value : x) | (x < 0.0F ? ~0U : 0U));
    return x == 0.0F ? -kLargest : marked;
}

EIGEN_ALWAYS_INLINE float exp(float x) {
    x = std::max(std::min(x, 89.0F), -87.3F);
    const float rounded = x * 1.442695041F + kRounder;
    const float whole = rounded - kRounder;
    const float r = x - whole * kLn2[0] - whole * kLn2[1];
    // Twice the series and half the power of 2, which would overflow one step too early.
    const float z = r * r;
    const float tail = (kTwiceExp[4] + r * kTwiceExp[3]) +
                       z * ((kTwiceExp[2] + r * kTwiceExp[1]) + z * kTwiceExp[0]);
    const float twice = 2.0F + (2.0F * r + z * tail);
    return twice * from_bits((bits_of(rounded) + 126U) << 23U);
}

EIGEN_ALWAYS_INLINE float pow(float base, float exponent) {
    const float size =
        exponent == 0.0F || base == 1.0F ? 1.0F : exp(exponent * log(std::abs(base)));
    // A negative base needs a whole exponent, and keeps its sign if that is odd.
    const float rounded = exponent + kRounder;
    const std::uint32_t sign = bits_of(base) & (bits_of(rounded) << 31U);
    const std::uint32_t invalid =
        base < 0.0F && base > -std::numeric_limits<float>::infinity() ? ~0U : 0U;
    return from_bits(bits_of(size) | (rounded - kRounder == exponent ? sign : invalid));
}

}  // namespace cfr::single

namespace cfr::rules {

using SingleLanes = Eigen::Array<float, kStripRows, 1>;

#define CFR_SINGLE(function)                                         \
    EIGEN_ALWAYS_INLINE SingleLanes function(const SingleLanes& a) { \
        SingleLanes result;                                          \
        for (int i = 0; i < kStripRows; ++i) {                       \
            result[i] = single::function(a[i]);                      \
        }                                                            \
        return result;                                               \
    }
CFR_SINGLE(sin)
CFR_SINGLE(cos)
CFR_SINGLE(log)
CFR_SINGLE(exp)
#undef CFR_SINGLE

inline SingleLanes pow(const SingleLanes& a, const SingleLanes& b) {
    SingleLanes result;
    for (int i = 0; i < kStripRows; ++i) {
        result[i] = single::pow(a[i], b[i]);
    }
    return result;
}

}  // namespace cfr::rules
