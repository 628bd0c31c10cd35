// These tests check the score against textbook formulas, and for the order that it must keep.

#include "search/score.hpp"

#include "kit.hpp"

namespace cfr::test {
namespace {

constexpr std::array kCriteria{Criterion::LeftOut, Criterion::Loss, Criterion::Akaike};

Prices random_prices(Random& random, Criterion criterion) {
    Prices prices{criterion};
    for (double* each :
         {&prices.node, &prices.node_per_row, &prices.function, &prices.variable,
          &prices.nonlinear_slope, &prices.linear_parameter, &prices.nonlinear_parameter,
          &prices.nonlinearity, &prices.digit, &prices.input_choice, &prices.input_share}) {
        *each = random.uniform(0.1, 1.0);
    }
    return prices;
}

TEST_CASE("score: each price is charged on its own count") {
    const Complexity complexity{11.0, 1.5, 4.0, 5.0, 2.0, 3, false, 6.0, 7.0};
    const Evidence evidence{200.0, 0.5, false, 200.0, 7};
    const auto charged = [&](double Prices::* which) {
        Prices prices;
        prices.*which = 1.0;
        return price(complexity, evidence, prices);
    };
    CHECK(charged(&Prices::node) == near(11.0));
    CHECK(charged(&Prices::node_per_row) == near(11.0 * 200.0));
    CHECK(charged(&Prices::function) == near(1.5));
    CHECK(charged(&Prices::variable) == near(4.0 * std::log(8.0)));
    CHECK(charged(&Prices::nonlinear_slope) == near(2.0 * std::log(8.0)));
    CHECK(charged(&Prices::linear_parameter) == near(3.0));
    CHECK(charged(&Prices::nonlinear_parameter) == near(2.0));
    CHECK(charged(&Prices::wave) == near(6.0));
    CHECK(charged(&Prices::oddity) == near(7.0));
    CHECK(charged(&Prices::parameter_rows) == near(5.0 * std::log(200.0)));
    CHECK(charged(&Prices::nonlinearity) == near(1.0));
    CHECK(charged(&Prices::input_choice) == near(std::log(35.0)));  // 7 choose 3
    CHECK(charged(&Prices::input_share) == near(200.0 * std::log(4.0)));
}

TEST_CASE("score: a standard curve pays less for its form, and as much for its parameters") {
    Prices prices;
    prices.node = 2.0;
    prices.linear_parameter = 5.0;
    prices.standard_base = 3.0;
    prices.standard_share = 0.5;
    const auto charged = [&](double nodes) {
        Complexity complexity{nodes};
        complexity.parameters = 2.0;
        complexity.is_standard = true;
        return price(complexity, {200.0, 0.5}, prices);
    };
    CHECK(charged(10.0) == near(3.0 + 10.0 + 10.0));
    CHECK(charged(1.0) == near(2.0 + 10.0));
}

TEST_CASE("score: it is a Gaussian deviance plus the price, which falls on a part of the rows") {
    for_seeds(50, [](Random& random) {
        Prices prices = random_prices(random, Criterion::Loss);
        prices.input_share = 0.0;
        const Complexity complexity{9.0, 1.0, 2.0, 3.0, 1.0, 2, false};
        const Evidence all{400.0, random.uniform(0.01, 5.0), false, 400.0, 5};
        Evidence quarter = all;
        quarter.rows = 100.0;
        const double full = price(complexity, all, prices);
        CHECK(score(all, complexity, prices) == near(400.0 * std::log(all.error) + full));
        CHECK(price(complexity, quarter, prices) == near(0.5 * full));
    });
}

TEST_CASE("score: a larger error or a larger model never scores better") {
    for_seeds(500, [](Random& random) {
        const Prices prices = random_prices(random, random.pick(kCriteria));
        const Complexity complexity{9.0, 1.0, 2.0, real(1 + random.below(8)), 1.0, 2, true};
        Evidence evidence{real(20 + random.below(500)), std::exp(random.uniform(-40.0, 3.0))};
        evidence.inputs = 5;
        const double plain = score(evidence, complexity, prices);
        for (double Complexity::* count : {&Complexity::nodes, &Complexity::functions,
                                           &Complexity::variables, &Complexity::parameters}) {
            Complexity larger = complexity;
            larger.*count += 1.0;
            const bool is_priced =
                prices.criterion != Criterion::Akaike || count == &Complexity::parameters;
            REQUIRE((is_priced ? score(evidence, larger, prices) > plain
                               : score(evidence, larger, prices) == plain));
        }
        evidence.error *= random.uniform(1.01, 3.0);
        REQUIRE(score(evidence, complexity, prices) > plain);
    });
}

TEST_CASE("score: it is infinite where there is no evidence, and never NaN") {
    for (const Criterion criterion : kCriteria) {
        for (const double error : {kNaN, kInfinity, -1.0}) {
            CHECK(score({10.0, error}, {}, {criterion}) == kInfinity);
        }
    }
    Complexity saturated;
    saturated.parameters = 10.0;
    CHECK(score({10.0, 1e-9}, saturated, {Criterion::LeftOut}) == kInfinity);
    CHECK(std::isfinite(score({10.0, 1e-9}, saturated, {Criterion::Akaike})));
}

}  // namespace
}  // namespace cfr::test
