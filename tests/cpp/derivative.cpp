// These tests compare derivatives by inputs with finite differences.

#include "expression/derivative.hpp"

#include "trees.hpp"

namespace cfr::test {
namespace {

/// Returns the share of the rows that could be judged.
double check_derivative(const Expression& tree, Index input, const Matrix& inputs) {
    CAPTURE(input);
    const Expression slope = derivative(tree, input);
    REQUIRE(slope.is_well_formed());
    Reference expected = differences(reference(tree, inputs), [&](double step) {
        Matrix moved = inputs;
        moved.col(input).array() += step;
        return plain_values(tree, moved);
    });
    // A subtree such as x - x may stay at the edge of a domain, where the chain rule gives 0 × ∞.
    const Array found = plain_values(slope, inputs);
    expected.slack = found.isNaN().select(kNaN, expected.slack);
    return expected.check(found);
}

TEST_CASE("derivative: each operator's is its slope by each operand") {
    for_operators([](const Operator& row) {
        Random random(0, 0);
        const Matrix inputs = random_matrix(random, 100, kInputs, -1.0, 1.5);
        for (Index input = 0; input < kInputs; ++input) {
            CHECK(check_derivative(on_inputs(row.op), input, inputs) > 0.4);
        }
    });
}

TEST_CASE("derivative: a random tree's is its slope") {
    std::vector<double> judged;
    for_trees(400, 0.0, [&](const Expression& tree, Random& random) {
        const Matrix inputs = random_matrix(random, 16, kInputs, -3.0, 3.0);
        judged.push_back(check_derivative(tree, random.below(kInputs), inputs));
    });
    CHECK(mean_of(judged) > 0.4);
}

TEST_CASE("derivative: at 0 it is right for a power, 0 at a kink, and infinite for a root") {
    const auto at_zero = [](const Expression& tree) {
        return plain_values(derivative(tree, 0), Matrix::Zero(1, 1))[0];
    };
    CHECK(at_zero(apply(Op::Pow, x(0), number(1.0))) == 1.0);
    CHECK(at_zero(apply(Op::Pow, x(0), number(3.0))) == 0.0);
    CHECK(at_zero(apply(Op::Abs, x(0))) == 0.0);
    CHECK(at_zero(apply(Op::Floor, x(0))) == 0.0);
    CHECK(at_zero(apply(Op::Sqrt, x(0))) == kInfinity);
}

TEST_CASE("derivative: it keeps to its limit on the nodes") {
    Expression nested = x(0);
    for (int depth = 0; depth < 20; ++depth) {
        nested = apply(Op::Sin, nested);
    }
    const Index size = derivative(nested, 0).size();
    CHECK(derivative(nested, 0, size).size() == size);
    CHECK_THROWS_AS(derivative(nested, 0, size - 1), std::length_error);
    CHECK(derivative(nested, 1).size() == 1);
}

}  // namespace
}  // namespace cfr::test
