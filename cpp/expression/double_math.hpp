#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/types.hpp"
#include "expression/bits.hpp"
#include "expression/coefficients.hpp"

// Double-precision functions without branches, for the compiler to vectorise. Each is for the
// arguments that it `covers`, and leaves the rest to libm. Any exponent times kLn2[0] is exact.
//
// A product is only ever added in an explicit fma. That leaves the compiler nothing to contract, so
// a value doesn't depend on the width of the vector that it is in.
namespace cfr::doubles {

using std::fma;

/// The coefficients start with the highest power's. Taking two at a time halves the chain of
/// operations that wait for each other.
template <std::size_t kSize, std::size_t kUsed = kSize>
EIGEN_ALWAYS_INLINE double polynomial(double x, const std::array<double, kSize>& c) {
    if constexpr (kUsed <= 2) {
        return kUsed == 1 ? c[0] : fma(c[0], x, c[1]);
    } else {
        return fma(polynomial<kSize, kUsed - 2>(x, c), x * x, fma(c[kUsed - 2], x, c[kUsed - 1]));
    }
}

// Adding this rounds to a whole number, and leaves that in the low bits.
inline constexpr double kRounder = 0x1.8p52;

/// e^x as 2^k·(1 + r + r²·tail), with k in the low bits of `rounded`.
struct Exponential {
    double rounded;
    double r;
    double r_error;
    double tail;

    EIGEN_ALWAYS_INLINE explicit Exponential(double x)
        : rounded(fma(x, 1.4426950408889634, kRounder)) {
        const double k = rounded - kRounder;
        const double most = fma(-k, kLn2[0], x);
        r = fma(-k, kLn2[1], most);
        r_error = fma(-k, kLn2[1], most - r);
        tail = polynomial(r, kExp);
    }

    /// value·2^k in two steps, so that it overflows and underflows as it should.
    [[nodiscard]] EIGEN_ALWAYS_INLINE double scaled(double value) const {
        const std::uint64_t biased = bits_of(rounded) + 2046U;
        const std::uint64_t half = biased >> 1U;
        return value * from_bits(half << 52U) * from_bits((biased - half) << 52U);
    }
};

/// Beyond these bounds e^x is 0 or infinite anyway. NaN passes.
EIGEN_ALWAYS_INLINE double bounded_exponent(double x) {
    x = x > 710.0 ? 710.0 : x;
    return x < -746.0 ? -746.0 : x;
}

/// x as 2^k·(1 + f) with f near 0. Then log(1 + f) is 2·atanh(f/(2 + f)).
struct Mantissa {
    double k;
    double f;

    EIGEN_ALWAYS_INLINE explicit Mantissa(double x) {
        constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcdU;
        const std::uint64_t shifted = bits_of(x) + (bits_of(1.0) - kRootHalf);
        k = from_bits((shifted >> 52U) | bits_of(0x1p52)) - (0x1p52 + 1023.0);
        f = from_bits((shifted & 0xfffffffffffffU) + kRootHalf) - 1.0;
    }

    EIGEN_ALWAYS_INLINE static bool covers(double x) {
        return (x >= std::numeric_limits<double>::min()) & (x < kInfinity);
    }
};

struct Everywhere {
    EIGEN_ALWAYS_INLINE static bool covers(double /*a*/, double /*b*/) { return true; }
};

struct Exp : Everywhere {
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        const Exponential e(bounded_exponent(x));
        return e.scaled(1.0 + fma(e.r * e.r, e.tail, e.r));
    }
};

struct Log {
    EIGEN_ALWAYS_INLINE static bool covers(double x, double /*b*/) { return Mantissa::covers(x); }
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        const auto [k, f] = Mantissa(x);
        const double s = f / (2.0 + f);
        const double z = s * s;
        // 2s is f - s·f, whose larger part is exact.
        return fma(k, kLn2[0], f + fma(s, fma(z, polynomial(z, kLog), -f), k * kLn2[1]));
    }
};

struct Pow {
    /// A larger exponent would magnify the logarithm's error.
    EIGEN_ALWAYS_INLINE static bool covers(double x, double y) {
        return Mantissa::covers(std::abs(x)) & (std::abs(y) <= 32.0);
    }

    /// y·log |x|, and what its rounding left out.
    EIGEN_ALWAYS_INLINE static void exponent(double x, double y, double& product, double& error) {
        const auto [k, f] = Mantissa(std::abs(x));
        const double inverse = 1.0 / (2.0 + f);
        const double s = f * inverse;
        const double s_rest = fma(-s, f, fma(-2.0, s, f));
        const double z = s * s;
        const double tail = polynomial(z, kFinerLog);
        const double head = fma(2.0, s, k * kLn2[0]);
        const double head_error = fma(2.0, s, fma(k, kLn2[0], -head));
        const double rest =
            fma(s * z, tail, fma(s_rest * inverse, fma(2.0, z, 2.0), fma(k, kLn2[1], head_error)));
        product = fma(y, head, y * rest);
        error = fma(y, rest, fma(y, head, -product));
    }

    EIGEN_ALWAYS_INLINE static double from_exponent(double x, double y, double product,
                                                    double error) {
        const Exponential e(bounded_exponent(product));
        const double near = 1.0 + e.r;
        const double small = fma(e.r * e.r, e.tail, (1.0 - near) + e.r);
        const double size = e.scaled(near + fma(error + e.r_error, near + small, small));

        // A negative base needs a whole exponent, and keeps its sign if that is odd.
        const double rounded = y + kRounder;
        const double whole = from_bits(bits_of(size) | (bits_of(x) & (bits_of(rounded) << 63U)));
        return (x < 0.0) & (rounded - kRounder != y) ? std::numeric_limits<double>::quiet_NaN()
                                                     : whole;
    }
};

/// sin(x + quarters·π/2). The reduction keeps some 160 bits of π, so a zero keeps its digits.
template <unsigned quarters>
struct Wave {
    EIGEN_ALWAYS_INLINE static bool covers(double x, double /*b*/) { return std::abs(x) < 1e12; }
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        const double rounded = fma(x, 0.6366197723675814, kRounder);
        const double k = rounded - kRounder;
        const double most = fma(-k, kHalfPi[0], x);
        const double more = fma(k, kHalfPi[1], 0.0);
        const double r = most - more;
        const double error = ((most - r) - more) - fma(k, kHalfPi[2], fma(k, kHalfPi[1], -more));
        const double z = r * r;
        const double sine = r + fma(r * z, polynomial(z, kSin), error);
        const double cosine = 1.0 + fma(z, polynomial(z, kCos), -r * error);
        const std::uint64_t quadrant = bits_of(rounded) + quarters;
        const std::uint64_t swapped = 0U - (quadrant & 1U);
        const std::uint64_t size = (bits_of(cosine) & swapped) | (bits_of(sine) & ~swapped);
        const double wave = from_bits(size ^ ((quadrant >> 1U) << 63U));
        return quarters == 0 && x == 0.0 ? x : wave;
    }
};

struct Tanh : Everywhere {
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        // t/(t + 2) with t = e^2x - 1, corrected for the rounding of the divisor
        const double size = std::abs(x);
        const Exponential e(size > 20.0 ? 40.0 : size + size);
        const double power = from_bits((bits_of(e.rounded) + 1023U) << 52U);
        const double t = fma(power, fma(e.r * e.r, e.tail, e.r), power - 1.0);
        const double divisor = t + 2.0;
        const double error = size > 17.0 ? 0.0 : t - (divisor - 2.0);
        const double ratio = t / divisor;
        return std::copysign(fma(ratio * error, fma(0.5, ratio, -0.5), ratio), x);
    }
};

struct Atan : Everywhere {
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        // From the nearest of 0, π/4 and π/2
        const double size = std::abs(x);
        const bool low = size < 0.41421356237309503;
        const bool high = size > 2.414213562373095;
        const double turn = high ? 1.0 : (low ? 0.0 : 0.5);
        const double r =
            (high ? -1.0 : size - (turn + turn)) / (low ? 1.0 : size + (high ? 0.0 : 1.0));
        const double z = r * r;
        const double tail = polynomial(z, kAtan);
        return std::copysign(fma(turn, kHalfPi[0], r + fma(r * z, tail, turn * kHalfPi[1])), x);
    }
};

/// asin |x| up to a half. From there on, the half angle: (π/2 - asin |x|)/2.
EIGEN_ALWAYS_INLINE double small_arcsine(double x) {
    const double size = std::abs(x);
    const double z = size <= 0.5 ? size * size : fma(-0.5, size, 0.5);
    const double root = std::sqrt(z);
    const double r = size <= 0.5 ? size : root;
    return fma(r * z, polynomial(z, kAsin), r);
}

struct Asin : Everywhere {
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        const double angle = small_arcsine(x);
        const double steep = fma(-2.0, angle, kHalfPi[0]) + kHalfPi[1];
        return std::copysign(std::abs(x) <= 0.5 ? angle : steep, x);
    }
};

struct Acos : Everywhere {
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        const double angle = small_arcsine(x);
        const double half = x > 0.0 ? angle : kHalfPi[0] - (angle - kHalfPi[1]);
        const double flat = kHalfPi[0] - (std::copysign(angle, x) - kHalfPi[1]);
        return std::abs(x) <= 0.5 ? flat : half + half;
    }
};

struct Round : Everywhere {
    EIGEN_ALWAYS_INLINE static double value(double x, double /*b*/) {
        // Adding 0.5 itself would carry the largest double below one half up to 1.
        return std::trunc(x + std::copysign(0.49999999999999994, x));
    }
};

}  // namespace cfr::doubles

// Without a fused multiply-add in hardware, libm is faster.
#if defined(__FMA__) || defined(FP_FAST_FMA)
#define CFR_OWN_DOUBLES

namespace cfr::rules {

using DoubleLanes = Eigen::Array<double, kStripRows, 1>;

/// Eigen's waves take ten times as long, since GCC inlines nothing into them.
template <std::uint64_t quarters>
DoubleLanes wave(const DoubleLanes& a) {
    DoubleLanes result;
    for (int i = 0; i < kStripRows; ++i) {
        result[i] = doubles::Wave<quarters>::value(a[i], 0.0);
    }
    const bool is_covered = doubles::Wave<quarters>::covers(a.abs().sum(), 0.0);
    for (int i = 0; !is_covered && i < kStripRows; ++i) {
        result[i] = quarters == 0 ? std::sin(a[i]) : std::cos(a[i]);
    }
    return result;
}

inline DoubleLanes sin(const DoubleLanes& a) { return wave<0>(a); }
inline DoubleLanes cos(const DoubleLanes& a) { return wave<1>(a); }

}  // namespace cfr::rules
#endif
