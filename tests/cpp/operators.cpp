// These tests work out each operator's traits from its values, so that a wrong row fails.

#include "eval/interpreter.hpp"
#include "trees.hpp"

namespace cfr::test {
namespace {

constexpr double kSecondOperand = 1.7;

double at(Op op, double a) { return value_of(op, a, kSecondOperand); }

bool is_close(double a, double b) { return std::abs(a - b) <= 1e-9 * (std::abs(b) + 1e-3); }

/// Whether a claim holds all over a range. The grid meets the halves, where steps are.
bool all_over(double low, double high, const std::function<bool(double)>& claim) {
    for (int i = 0; i <= 640; ++i) {
        if (!claim(low + (high - low) * i / 640.0)) {
            return false;
        }
    }
    return true;
}

/// Of the finite values alone.
bool is_monotonic(double low, double high, const std::function<double(double)>& function) {
    std::vector<double> values;
    all_over(low, high, [&](double a) {
        if (std::isfinite(function(a))) {
            values.push_back(function(a));
        }
        return true;
    });
    return std::is_sorted(values.begin(), values.end()) ||
           std::is_sorted(values.rbegin(), values.rend());
}

Parity parity_of(Op op) {
    const auto mirrors = [&](double sign) {
        return arity(op) == 1 && all_over(0.0, 10.0, [&](double a) {
                   return std::isnan(at(op, a)) ? std::isnan(at(op, -a))
                                                : at(op, -a) == sign * at(op, a);
               });
    };
    return mirrors(1.0) ? Parity::Even : (mirrors(-1.0) ? Parity::Odd : Parity::None);
}

std::optional<Shape> binary_shape_of(Op op) {
    const auto is = [&](Op other) {
        return all_over(0.1, 5.0, [&](double a) {
            return at(op, a) == plain_value(other, a, kSecondOperand) &&
                   value_of(op, a, -a) == plain_value(other, a, -a);
        });
    };
    if (is(Op::Div) || is(Op::Pow)) {
        return is(Op::Div) ? Shape::Quotient : Shape::Power;
    }
    for (const double other : {-2.5, 0.0, 0.4, 3.0}) {
        if (!is_monotonic(-10.0, 10.0, [&](double a) { return value_of(op, a, other); }) ||
            !is_monotonic(-10.0, 10.0, [&](double b) { return value_of(op, other, b); })) {
            return std::nullopt;
        }
    }
    const bool selects = all_over(
        -10.0, 10.0, [&](double a) { return at(op, a) == a || at(op, a) == kSecondOperand; });
    return selects ? Shape::Kink : Shape::Monotonic;
}

/// Nothing, if interval arithmetic has no rule that fits.
std::optional<Shape> unary_shape_of(Op op) {
    const auto f = [&](double a) { return at(op, a); };
    if (is_monotonic(-10.0, 10.0, f) && is_monotonic(-1e3, 1e3, f)) {
        if (all_over(-10.0, 10.0, [&](double a) { return f(a + 1e-3) == f(a + 2e-3); })) {
            return f(-1e3) == f(-1e-9) && f(1e-9) == f(1e3) ? Shape::Jump : Shape::Steps;
        }
        if (std::isinf(f(1e3))) {
            return Shape::Exponential;
        }
        const bool levels_off = is_close(f(1e12), f(1e13)) && is_close(f(-1e12), f(-1e13));
        return levels_off ? Shape::Sigmoid : Shape::Monotonic;
    }
    if (f(0.0) == 0.0 && f(-1.0) > 0.0 && f(1.0) > 0.0 && is_monotonic(-10.0, 0.0, f) &&
        is_monotonic(0.0, 10.0, f)) {
        return Shape::Valley;
    }
    const double crest = parity_of(op) == Parity::Odd ? 0.5 * kPi : 0.0;
    const bool is_wave =
        all_over(-10.0, 10.0, [&](double a) { return is_close(f(a), std::cos(a - crest)); });
    return is_wave ? std::optional(Shape::Wave) : std::nullopt;
}

TEST_CASE("operators: each is found by its name, and has libm's value") {
    for_operators([](const Operator& row) {
        CHECK(find_operator(row.name) == row.op);
        CHECK(all_over(-10.0, 10.0, [&](double a) {
            const double expected = plain_value(row.op, a, kSecondOperand);
            return std::isnan(expected) ? std::isnan(at(row.op, a)) : at(row.op, a) == expected;
        }));
    });
}

TEST_CASE("operators: the shape and the parity are those of the values") {
    for_operators([](const Operator& row) {
        CHECK(((row.arity == 1 ? unary_shape_of(row.op) : binary_shape_of(row.op)) == row.shape));
        CHECK(parity_of(row.op) == row.parity);
    });
}

TEST_CASE("operators: the operand's range is just where the value is finite") {
    for_operators([](const Operator& row) {
        CHECK(all_over(-10.0, 10.0, [&](double a) {
            const bool is_allowed = row.operand == Operand::Any ||
                                    (row.operand == Operand::Positive && a > 0.0) ||
                                    (row.operand == Operand::NonNegative && a >= 0.0) ||
                                    (row.operand == Operand::WithinOne && std::abs(a) <= 1.0);
            const bool is_pole_at_end = row.op == Op::Atanh && std::abs(a) == 1.0;
            return std::isfinite(at(row.op, a)) == (is_allowed && !is_pole_at_end);
        }));
    });
}

TEST_CASE("operators: the degree is that of the values, and 0 if they have none") {
    for_operators([](const Operator& row) {
        const double degree = std::log2(at(row.op, 0.8) / at(row.op, 0.4));
        const bool is_homogeneous =
            row.arity == 1 && all_over(-10.0, 10.0, [&](double a) {
                return std::isnan(at(row.op, a)) ||
                       is_close(at(row.op, 0.3 * a), std::pow(0.3, degree) * at(row.op, a));
            });
        CHECK(row.degree == near(is_homogeneous ? degree : 0.0));
    });
}

TEST_CASE("operators: the inverse undoes it, and none is left out") {
    for_operators([](const Operator& row) {
        const auto undoes = [&](Op other) {
            return row.arity == 1 && arity(other) == 1 && all_over(0.1, 0.9, [&](double a) {
                       return is_close(at(other, at(row.op, a)), a) &&
                              is_close(at(row.op, at(other, a)), a);
                   });
        };
        if (row.inverse) {
            CHECK(undoes(*row.inverse));
        }
        for (const Operator& other : kOperators) {
            if (other.op != row.op && undoes(other.op)) {
                CHECK((row.inverse == other.op));
            }
        }
    });
}

TEST_CASE("operators: the interpreter rounds an exact one correctly, and any within two places") {
    for_operators([](const Operator& row) {
        Random random(0, 0);
        const Matrix inputs = random_matrix(random, 3'000, 2, -3.0, 3.0);
        const Array values = evaluate(on_inputs(row.op), view_of(inputs));
        long double worst = 0.0;
        for (Index i = 0; i < values.size(); ++i) {
            const auto wide = plain_value<long double>(row.op, inputs(i, 0), inputs(i, 1));
            const double size = std::abs(values[i]);
            REQUIRE(std::isnan(values[i]) == std::isnan(wide));
            worst = std::max(worst,
                             std::abs(values[i] - wide) / (std::nextafter(size, kInfinity) - size));
        }
        CHECK(worst <= (row.is_exact ? 0.5 : 2.0));
    });
}

}  // namespace
}  // namespace cfr::test
