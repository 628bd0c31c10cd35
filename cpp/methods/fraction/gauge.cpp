#include "methods/fraction/gauge.hpp"

#include "fraction/printing.hpp"

namespace cfr {
namespace {

Index steepest_input(const Fraction& fraction, Index row) {
    Index column = 0;
    fraction.coefficients.row(row).head(fraction.inputs()).cwiseAbs().maxCoeff(&column);
    return column;
}

/// The constant is the natural choice, unless the term is near 0 in the middle of the data.
Index pivot(const Fraction& fraction, Index level) {
    const Index row = fraction.g(level);
    const Index steepest = steepest_input(fraction, row);
    const bool steep = std::abs(fraction.coefficients(row, steepest)) >
                       kConstantBias * std::abs(fraction.coefficients(row, fraction.constant()));
    return steep ? steepest : fraction.constant();
}

void fix_at_one(Fraction& fraction, Index level, Index column) {
    double& fixed = fraction.coefficients(fraction.g(level), column);
    fixed = fixed == 0.0 ? 1e-2 : fixed;  // Any small divisor would do in the place of 0.
    fraction.rescale_level(level, 1.0 / fixed);
    fixed = 1.0;
}

}  // namespace

void normalise(Fraction& fraction, const FractionSpace& space) {
    for (Index level = 0; level < fraction.depth(); ++level) {
        if (!fraction.active.row(fraction.h(level)).any()) {
            fraction.set_depth(level);
        }
    }
    for (Index row = 0; row < fraction.rows(); ++row) {
        // A constant in an exponent would only repeat the scale of its factor.
        if (!fraction.form.is_exponent(row)) {
            fraction.active(row, fraction.constant()) = true;
        }
    }
    for (Index level = fraction.depth(); level >= 1; --level) {
        fix_at_one(fraction, level, pivot(fraction, level));
        const auto has_exponent = [&](Index row) { return fraction.active.row(row + 1).any(); };
        const bool linear = !fraction.form.logarithmic() || !(has_exponent(fraction.g(level)) ||
                                                              has_exponent(fraction.h(level - 1)) ||
                                                              has_exponent(fraction.g(level - 1)));
        if (level == fraction.depth() && !fraction.varies(fraction.g(level)) && linear) {
            fraction.add_row(fraction.g(level - 1), fraction.h(level - 1), 1.0);
            fraction.set_depth(level - 1);
        }
    }
    space.constrain(fraction);
}

Slots free_slots(const Fraction& fraction) {
    Slots slots = fraction.active_slots();
    for (Index level = 1; level <= fraction.depth(); ++level) {
        const Slot fixed{fraction.g(level), pivot(fraction, level)};
        const auto is_fixed = [&](Slot s) {
            return s.row == fixed.row && s.column == fixed.column;
        };
        slots.erase(std::remove_if(slots.begin(), slots.end(), is_fixed), slots.end());
    }
    return slots;
}

Fraction presented(const Fraction& fraction, const FractionSpace& space) {
    Fraction raw = to_raw_units(fraction, space.data.scaling);
    if (space.options.integer_only) {
        raw.coefficients = raw.coefficients.array().round();
    } else if (space.fixes_gauge && raw.form.rounding == Rounding::Off) {
        for (Index level = 1; level <= raw.effective_depth(); ++level) {
            const Index column = steepest_input(fraction, raw.g(level));
            if (raw.coefficients(raw.g(level), column) != 0.0) {
                fix_at_one(raw, level, column);
            }
        }
    }
    return raw;
}

Model as_model(Fraction raw) {
    Expression formula = to_expression(raw);
    return {std::move(formula), std::move(raw)};
}

}  // namespace cfr
