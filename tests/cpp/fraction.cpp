// This test compares a fraction's curve with the fraction as it is written, from the bottom up.

#include <complex>

#include "kit.hpp"
#include "methods/fraction/curve.hpp"

namespace cfr::test {
namespace {

using Complex = std::complex<double>;

struct Tails {
    Complex value;
    double least = 1.0;  ///< The size of the smallest divisor
};

/// At one row of the inputs, with one coefficient moved by a step.
Tails tails_of(const Fraction& fraction, const Matrix& inputs, Index point, Slot slot,
               Complex step) {
    const auto linear_function = [&](Index row) {
        Complex sum = row == slot.row ? step * inputs(point, slot.column) : 0.0;
        for (Index j = 0; j < inputs.cols(); ++j) {
            sum += fraction.coefficients(row, j) * inputs(point, j);
        }
        return sum;
    };
    const auto term = [&](Index i) {
        const double base = fraction.form.base;
        return base == 0.0
                   ? linear_function(i)
                   : linear_function(2 * i) * std::exp(std::log(base) * linear_function(2 * i + 1));
    };
    Tails tails{term(2 * fraction.depth())};
    for (Index level = fraction.depth() - 1; level >= 0; --level) {
        tails.least = std::min(tails.least, std::abs(tails.value.real()));
        tails.value = term(2 * level) + term(2 * level + 1) / tails.value;
    }
    return tails;
}

TEST_CASE("fraction: the Jacobian matches a complex step and finite differences") {
    for_seeds(60, [](Random& random) {
        const Index count = 1 + random.below(4);
        const Index depth = random.below(6);
        Fraction fraction(depth, count, {random.chance(0.5) ? 2.0 : 0.0});
        for (Index row = 0; row < fraction.rows(); ++row) {
            fraction.set(row, count, normal(random));
            for (Index column = 0; column < count; ++column) {
                if (random.chance(0.7)) {
                    fraction.set(row, column, 0.5 * normal(random));
                }
            }
        }
        const Table table(random_matrix(random, 37, count));
        const Matrix& inputs = table.problem.sample().scaled();
        const std::vector<Slot> slots = fraction.active_slots();
        REQUIRE(length(slots) == fraction.active.count());

        FractionCurve curve(fraction, slots, inputs);
        const Array scale = random_matrix(random, inputs.rows(), 1, 0.5, 2.0);
        Matrix jacobian(inputs.rows(), length(slots));
        Array values;
        curve.predict(curve.read(fraction), values);
        curve.differentiate(curve.read(fraction), 0, inputs.rows(), scale, jacobian);

        for (Index point = 0; point < table.data.rows(); ++point) {
            const Tails plain = tails_of(fraction, inputs, point, {0, 0}, 0.0);
            REQUIRE(values[point] == near(plain.value.real(), 1e-7));
            for (Index j = 0; j < length(slots); ++j) {
                const auto moved = [&](Complex step) {
                    return tails_of(fraction, inputs, point, slots[j], step).value;
                };
                const double found = jacobian(point, j) / scale[point];
                const double slope = moved({0.0, 1e-30}).imag() / 1e-30;
                REQUIRE(std::abs(found - slope) <= 1e-7 * std::abs(slope) + 1e-12);
                if (plain.least > 0.05) {
                    const double difference = (moved(1e-6) - moved(-1e-6)).real() / 2e-6;
                    REQUIRE(std::abs(found - difference) <= 1e-4 * std::abs(difference) + 1e-6);
                }
            }
        }
    });
}

}  // namespace
}  // namespace cfr::test
