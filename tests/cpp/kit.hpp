#pragma once

// The tests share these makers of random tables, and a least-squares solver that isn't ours.

#include <doctest/doctest.h>

#include <Eigen/LU>
#include <utility>

#include "search/context.hpp"

namespace cfr::test {

/// Runs `check(random)` with so many streams. A failure names its seed.
template <class Check>
void for_seeds(int count, const Check& check) {
    for (int seed = 0; seed < count; ++seed) {
        CAPTURE(seed);
        Random random(seed, 0);
        check(random);
    }
}

inline double normal(Random& random) {
    const double radius = std::sqrt(-2.0 * std::log(1.0 - random.uniform()));
    return radius * std::cos(2.0 * kPi * random.uniform());
}

inline Matrix random_matrix(Random& random, Index rows, Index columns, double low = -1.0,
                            double high = 1.0) {
    Matrix matrix(rows, columns);
    std::generate_n(matrix.data(), matrix.size(), [&] { return random.uniform(low, high); });
    return matrix;
}

/// The largest difference, as a share of the largest expected value. A NaN makes it infinite.
inline double gap(const Matrix& found, const Matrix& expected) {
    REQUIRE(found.rows() == expected.rows());
    REQUIRE(found.cols() == expected.cols());
    double worst = 0.0;
    double size = kTiny;
    for (Index i = 0; i < found.size(); ++i) {
        worst = std::max(worst, finite_or_infinite(std::abs(found(i) - expected(i))));
        size = std::max(size, std::abs(expected(i)));
    }
    return worst / size;
}

inline doctest::Approx near(double value, double tolerance = 1e-9) {
    return doctest::Approx(value).epsilon(tolerance).scale(kTiny);
}

/// leftᵀ·right, by the definition.
inline Matrix products(const Matrix& left, const Matrix& right) {
    return left.transpose().lazyProduct(right);
}

inline Vector times(const Matrix& matrix, const Vector& vector) {
    return products(matrix.transpose(), vector);
}

inline Vector solved(const Matrix& system, const Vector& right) {
    return right.size() == 0 ? right : Vector(system.fullPivLu().solve(right));
}

struct Regression {
    Regression(const Matrix& design, const Vector& target)
        : weights(solved(products(design, design), products(design, target))),
          rss((target - times(design, weights)).squaredNorm()) {}

    Vector weights;
    double rss;
};

inline Matrix columns_of(const Matrix& matrix, const std::vector<Index>& columns) {
    return matrix(Eigen::placeholders::all, columns);
}

/// Training rows, in a search's units that differ from the raw ones only by centred inputs.
struct Table {
    Table(Matrix given_inputs, Array given_target)
        : inputs(std::move(given_inputs)),
          target(std::move(given_target)),
          data{view_of(inputs),
               {{target.data(), target.size()}, {nullptr, 0}, {nullptr, 0}},
               {ranges_of(view_of(inputs)).col(0), ranges_of(view_of(inputs)).col(1)},
               {inputs.colwise().mean(), Array::Ones(inputs.cols())}},
          problem(data, find_objective("mse"), {{}, data.box}, 0) {}
    explicit Table(const Matrix& inputs) : Table(inputs, Array::Zero(inputs.rows())) {}
    Table(const Table&) = delete;

    Matrix inputs;
    Array target;
    Data data;
    Problem problem;  ///< Least squares, in a language that allows everything
};

}  // namespace cfr::test
