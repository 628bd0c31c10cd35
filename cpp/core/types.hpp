#pragma once

// All of the core uses these types and small functions.

#include <Eigen/Core>
#include <cmath>
#include <limits>

#include "core/check.hpp"

namespace cfr {

using Index = Eigen::Index;
using Array = Eigen::ArrayXd;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// The caller's rows x inputs table, in whatever memory order it has.
using InputView = Eigen::Map<const Matrix, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;

inline InputView view_of(const Matrix& table) {
    return {table.data(), table.rows(), table.cols(), {table.rows(), 1}};
}

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// This keeps a divisor or a logarithm's operand from 0, and changes no number of ordinary size.
inline constexpr double kTiny = 1e-300;

inline double finite_or_infinite(double value) { return std::isfinite(value) ? value : kInfinity; }

inline constexpr double kPi = 3.141592653589793;

constexpr double square(double value) { return value * value; }

constexpr double real(Index count) { return static_cast<double>(count); }

template <class Items>
constexpr Index length(const Items& items) {
    return static_cast<Index>(items.size());
}

/// Kernels work on this many rows at a time, so columns are padded to a multiple of it.
inline constexpr Index kStripRows = 16;

constexpr Index round_up(Index count, Index multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

}  // namespace cfr
