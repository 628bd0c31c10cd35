// These tests hold every row of the table of objectives to the interface of a loss.

#include "kit.hpp"

namespace cfr::test {
namespace {

constexpr Index kLossRows = 21;

/// A loss of weighted rows with uncertainties, in random units, and predictions that miss them.
struct LossCase {
    LossCase(const Objective& objective, Random& random)
        : target(random_matrix(random, kLossRows, 1, 1.0, 3.0)),
          weights(random_matrix(random, kLossRows, 1, 0.5, 2.0)),
          dy(random_matrix(random, kLossRows, 1, 0.5, 2.0)),
          raw(random_matrix(random, kLossRows, 1, -2.0, 4.0)),
          observed{{target.data(), kLossRows},
                   {weights.data(), kLossRows},
                   {dy.data(), kLossRows},
                   [this](const Array& values) -> Array { return (values - target).cosh(); }},
          centre(random.uniform(1.0, 3.0)),
          scale(random.uniform(0.3, 3.0)),
          loss(Loss::calibrated({objective, observed, rows, centre, scale})),
          prediction(in_units(raw)) {}

    [[nodiscard]] Array in_units(const Array& values) const {
        Array padded = Array::Constant(round_up(kLossRows, kStripRows), 0.7);
        padded.head(kLossRows) = (values - centre) / scale;
        return padded;
    }

    RowList rows = row_range(0, kLossRows);
    Array target;
    Array weights;
    Array dy;
    Array raw;
    Observations observed;
    double centre;
    double scale;
    std::unique_ptr<const Loss> loss;
    Array prediction;
};

void for_losses(const std::function<void(const Objective&, const LossCase&)>& check) {
    for (const Objective& objective : objectives()) {
        INFO(std::string(objective.name));
        for_seeds(5, [&](Random& random) { check(objective, LossCase(objective, random)); });
    }
}

TEST_CASE("loss: the slopes are the residuals' derivatives by the errors") {
    for_losses([](const Objective& objective, const LossCase& given) {
        const Loss& loss = *given.loss;
        // A user's loss has no derivative, so its slopes are differences over the smoothing's
        // width.
        const bool is_custom = objective.name == "custom";
        for (const double softness : {is_custom ? 1e-3 : 0.3, 1e-3}) {
            const Smoothing smoothing{loss.typical_error(given.prediction), softness};
            Array residuals;
            Array slopes = loss.response().root_weight;
            loss.residuals(given.prediction, smoothing, residuals,
                           objective.traits.has_surrogate ? &slopes : nullptr);
            Array above;
            Array below;
            loss.residuals(given.prediction - 1e-6, smoothing, above, nullptr);
            loss.residuals(given.prediction + 1e-6, smoothing, below, nullptr);
            for (Index row = 0; row < slopes.size(); ++row) {
                REQUIRE(slopes[row] == near((above[row] - below[row]) / 2e-6, 1e-4));
            }
            CHECK((residuals.tail(residuals.size() - kLossRows) == 0.0).all());
        }
    });
}

TEST_CASE("loss: its value depends neither on the search's units nor on the padding") {
    for_losses([](const Objective& objective, const LossCase& given) {
        const auto in_raw_units = Loss::calibrated({objective, given.observed, given.rows});
        Array prediction = given.prediction;
        prediction.tail(prediction.size() - kLossRows) = kNaN;
        CHECK(given.loss->value(prediction, 2.0) == near(in_raw_units->value(given.raw, 2.0)));
        CHECK((*given.loss)(prediction) == near((*in_raw_units)(given.raw)));
    });
}

TEST_CASE("loss: what a search minimises falls on the way to the target") {
    for_losses([](const Objective& objective, const LossCase& given) {
        const Loss& loss = *given.loss;
        const Array exact = given.in_units(given.target);
        const Array close = exact + 0.01 * (given.prediction - exact);
        CHECK(loss(exact) < loss(close));
        CHECK(loss(close) < loss(given.prediction));
        CHECK(loss.relative_variance(close) < loss.relative_variance(given.prediction));
        CHECK(loss.is_exact_variance(loss.relative_variance(exact)));
        CHECK(!loss.is_exact_variance(loss.relative_variance(close)));
        CHECK(!loss.is_exact(loss(close)));
        if (objective.traits.is_error_size) {
            CHECK(loss.value(exact, 0.0) < loss.value(close, 0.0));
            CHECK(loss.value(close, 0.0) < loss.value(given.prediction, 0.0));
        }
    });
}

TEST_CASE("loss: it is a sum of squares if and only if its traits say so") {
    for_losses([](const Objective& objective, const LossCase& given) {
        const Loss& loss = *given.loss;
        const auto& [target, root_weight] = loss.response();
        const double squares = ((target - given.prediction) * root_weight).square().sum();
        const double expected = loss.unit() * squares / real(kLossRows);
        CHECK((loss(given.prediction) == near(expected)) == objective.traits.is_sum_of_squares);
        CHECK(loss.best_constant() ==
              near(Regression(root_weight, target * root_weight).weights[0]));
    });
}

TEST_CASE("loss: one prediction that is not finite spoils it") {
    for_losses([](const Objective& /*objective*/, const LossCase& given) {
        for (const double bad : {kNaN, kInfinity, -kInfinity}) {
            Array prediction = given.prediction;
            prediction[kLossRows - 1] = bad;
            CHECK((*given.loss)(prediction) == kInfinity);
            CHECK(given.loss->relative_variance(prediction) == kInfinity);
            CHECK(std::isnan(given.loss->value(prediction, 0.0)));
        }
    });
}

}  // namespace
}  // namespace cfr::test
