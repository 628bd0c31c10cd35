// This test checks by finite differences that a reduction loses nothing of a law.

#include "methods/portfolio/transformation.hpp"
#include "trees.hpp"

namespace cfr::test {
namespace {

Vector gradient_of(const Expression& tree, const Matrix& point) {
    Vector gradient(point.cols());
    for (Index j = 0; j < point.cols(); ++j) {
        Matrix ends = point.replicate(2, 1);
        ends(0, j) += 1e-6;
        ends(1, j) -= 1e-6;
        const Array values = plain_values(tree, ends);
        gradient[j] = (values[0] - values[1]) / 2e-6;
    }
    return gradient;
}

TEST_CASE("symmetries: a law over its factor is a function of the groups, which are few") {
    const Expression ratio = x(0) * x(1) / apply(Op::Square, x(2));
    const std::vector<std::pair<Expression, Index>> fewest_groups{
        {x(3) * apply(Op::Sqrt, ratio), 0},
        {x(3) * apply(Op::Tanh, ratio), 1},
        {apply(Op::Square, x(0)) * apply(Op::Cos, x(1) - x(2) + x(3)), 1},
        {apply(Op::Exp, x(0) / x(1)) + apply(Op::Sin, x(2) + x(3)), 2},
        {apply(Op::Sin, x(0)) + apply(Op::Exp, x(1)) * apply(Op::Cos, x(2)), 3}};
    Random random(0, 0);
    const Table table(random_matrix(random, 48, 4, 1.0, 2.0));
    const Budget budget;
    const OwnContext context(table.problem, budget);

    for (const auto& each : fewest_groups) {
        const Expression& law = each.first;
        CAPTURE(law);
        Index fewest = 4;
        for (int draw = 0; draw < 12; ++draw) {
            const Reduction reduction = reduce(law, 1e-6, context);
            fewest = std::min(fewest, length(reduction.groups));

            // A function of the groups has its gradient in the span of theirs.
            const Matrix point = random_matrix(random, 1, 4, 1.0, 2.0);
            Matrix span(4, length(reduction.groups));
            for (Index j = 0; j < span.cols(); ++j) {
                span.col(j) = gradient_of(reduction.groups[j], point);
            }
            CHECK(Regression(span, gradient_of(law / reduction.factor, point)).rss < 1e-12);
        }
        CHECK(fewest == each.second);
    }
}

}  // namespace
}  // namespace cfr::test
