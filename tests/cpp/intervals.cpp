// These tests compare enclosures and certificates with the values at many points.

#include "eval/interpreter.hpp"
#include "expression/interval.hpp"
#include "trees.hpp"

namespace cfr::test {
namespace {

/// Its widths vary over decades, and some of its ends are whole.
Box random_box(Random& random) {
    const Array low = random_rows(random, 1).transpose();
    Array high = low;
    for (double& end : high) {
        end += random.chance(0.2) ? 1.0 : std::pow(10.0, random.uniform(-3.0, 1.0));
    }
    return {low, high};
}

/// Many lie on a face of the box or on a whole number, where the extremes tend to be.
Matrix points_in(const Box& box, Index count, Random& random) {
    Matrix points(count, kInputs);
    for (Index j = 0; j < kInputs; ++j) {
        const double low = box.low[j];
        const double high = box.high[j];
        std::generate_n(&points(0, j), count, [&] {
            const double inside = random.uniform(low, high);
            const std::array choices{low, high, std::round(inside), inside, inside, inside};
            return std::clamp(random.pick(choices), low, high);
        });
    }
    return points;
}

Box cube(double low, double high) {
    return {Array::Constant(kInputs, low), Array::Constant(kInputs, high)};
}

TEST_CASE("intervals: each operator's enclosure is its range") {
    for_operators([](const Operator& row) {
        int safe = 0;
        for_seeds(60, [&](Random& random) {
            const Box box = random_box(random);
            const Interval interval = enclose(on_inputs(row.op), box);
            if (interval.safe()) {
                ++safe;
                const Matrix points = points_in(box, 400, random);
                const Array values = evaluate(on_inputs(row.op), view_of(points));
                const double slack = 0.02 * (interval.high - interval.low) + 1e-12;
                REQUIRE(values.allFinite());
                REQUIRE(interval.low <= values.minCoeff());
                REQUIRE(interval.high >= values.maxCoeff());
                REQUIRE(interval.low >= values.minCoeff() - slack);
                REQUIRE(interval.high <= values.maxCoeff() + slack);
            }
        });
        CHECK(safe >= 5);
    });
}

TEST_CASE("intervals: a safe enclosure holds every value, and a certificate means finite ones") {
    int enclosed = 0;
    int bisected = 0;
    int broken = 0;
    for_trees(6'000, 0.4, [&](const Expression& tree, Random& random) {
        const Box box = random_box(random);
        const Matrix points = points_in(box, 64, random);
        const Array values = evaluate(tree, view_of(points));
        const Interval interval = enclose(tree, box);
        const Certificate certificate = certify(tree, box, 100);
        if (interval.safe()) {
            ++enclosed;
            REQUIRE((interval.low <= values && values <= interval.high).all());
            REQUIRE(certificate.holds());
        }
        if (certificate.holds()) {
            bisected += interval.safe() ? 0 : 1;
            REQUIRE(values.allFinite());
        } else if (certificate.verdict == Verdict::Broken) {
            ++broken;
            REQUIRE((box.low <= certificate.witness && certificate.witness <= box.high).all());
        }
    });
    CHECK(enclosed > 1'600);
    CHECK(bisected > 3);
    CHECK(broken > 800);
}

TEST_CASE("certificates: a planted pole or edge is found, and a near miss is proved safe") {
    for_seeds(30, [](Random& random) {
        const double place = random.uniform(-0.9, 0.9);
        const Expression offset = x(1) - number(place);
        for (const Expression& tree :
             {x(0) / offset, apply(Op::Log, apply(Op::Abs, offset)),
              x(0) / apply(Op::Square, offset), number(1.0) / apply(Op::Sin, offset)}) {
            CAPTURE(tree);
            const Certificate certificate = certify(tree, cube(-1.0, 1.0), 1'000);
            REQUIRE(certificate.verdict == Verdict::Broken);
            CHECK(std::abs(certificate.witness[1] - place) < 1e-6);
        }

        CHECK(!certify(apply(Op::Pow, offset, number(-2.0)), cube(-1.0, 1.0), 1'000).holds());

        const Certificate root = certify(apply(Op::Sqrt, offset), cube(-1.0, 1.0), 1'000);
        REQUIRE(root.verdict == Verdict::Broken);
        CHECK(root.witness[1] < place);

        // Intervals don't see that the two factors are one, so this takes bisection.
        const Expression near_miss = number(1.0) / (offset * offset + 1e-4);
        CHECK(!enclose(near_miss, cube(-1.0, 1.0)).safe());
        CHECK(certify(near_miss, cube(-1.0, 1.0), 1'000).holds());
        CHECK(certify(near_miss, cube(-1.0, 1.0), 3).verdict == Verdict::Unknown);
    });
}

TEST_CASE("certificates: an overflow is no safer than a pole") {
    CHECK(certify(apply(Op::Exp, x(0)), cube(0.0, 709.0), 100).holds());
    CHECK(certify(apply(Op::Exp, x(0)), cube(0.0, 710.0), 100).verdict == Verdict::Broken);
    CHECK(!enclose(apply(Op::Tanh, apply(Op::Exp, x(0))), cube(0.0, 710.0)).safe());
}

TEST_CASE("intervals: flattening makes a constant of what hardly varies, and of nothing else") {
    const Expression tree = apply(Op::Tanh, x(0)) * x(1);
    CHECK((to_named(flattened(tree, cube(30.0, 40.0), 1e-9)) == to_named(1.0 * x(1))));
    CHECK((to_named(flattened(tree, cube(3.0, 4.0), 1e-9)) == to_named(tree)));
}

}  // namespace
}  // namespace cfr::test
