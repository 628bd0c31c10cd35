#include "methods/fraction/classic_variation.hpp"

namespace cfr {
namespace {

double small_integer(Random& random) {
    const double size = real(1 + random.below(3));
    return random.sign() * size;
}

void switch_on(Fraction& fraction, Index row, Index column, Random& random) {
    fraction.set(row, column, random.chance(0.5) ? 0.0 : small_integer(random));
}

}  // namespace

Fraction random_fraction(const FractionSpace& space, Random& random) {
    Fraction fraction = space.blank(space.dense_depth);
    const auto fill = [&](Index column) {
        for (Index row = 0; row < fraction.rows(); ++row) {
            fraction.set(row, column, small_integer(random));
        }
    };
    for (const Index input : space.inputs) {
        if (random.chance(0.5)) {
            fill(input);
        }
    }
    fill(fraction.constant());
    space.constrain(fraction);
    return fraction;
}

void toggle_input(Fraction& fraction, const FractionSpace& space, Random& random) {
    const Index column = random.pick(space.inputs);
    const bool on = fraction.active.col(column).any();
    for (Index row = 0; row < fraction.rows(); ++row) {
        on ? fraction.clear(row, column) : switch_on(fraction, row, column, random);
    }
}

void toggle_coefficient(Fraction& fraction, const FractionSpace& space, Random& random) {
    const Index row = random.below(fraction.rows());
    const Index column = random.pick(space.inputs);
    fraction.active(row, column) ? fraction.clear(row, column)
                                 : switch_on(fraction, row, column, random);
}

Fraction recombine(const Fraction& a, const Fraction& b, Random& random) {
    Fraction child(a.depth(), a.inputs(), a.form);
    const Index rule = random.below(3);
    for (Index column = 0; column <= a.inputs(); ++column) {
        const bool in_a = a.active.col(column).any();
        const bool in_b = b.active.col(column).any();
        const bool kept = in_a && in_b ? rule != 2 : rule != 0;
        if (!kept && column != a.constant()) {
            continue;
        }
        for (Index row = 0; row < a.rows(); ++row) {
            const double from_a = a.coefficients(row, column);
            const double from_b = b.coefficients(row, column);
            if (a.active(row, column) && b.active(row, column)) {
                child.set(row, column,
                          from_a + real(random.below(6) - 1) * (from_b - from_a) / 3.0);
            } else if (a.active(row, column) || b.active(row, column)) {
                child.set(row, column, from_a + from_b);
            }
        }
    }
    return child;
}

}  // namespace cfr
