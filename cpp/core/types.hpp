#pragma once

#include <Eigen/Core>
#include <limits>

namespace cfr {

using Index = Eigen::Index;
using Array = Eigen::ArrayXd;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// The caller's rows x inputs table, in whatever memory order it has.
using InputView = Eigen::Ref<const Matrix, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr double square(double value) { return value * value; }

constexpr Index round_up(Index count, Index multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

}  // namespace cfr
