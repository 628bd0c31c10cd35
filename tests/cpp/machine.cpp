// These tests compare the SIMD interpreter, its Jacobian and fits of trees with libm.

#include "fit/levenberg_marquardt.hpp"
#include "trees.hpp"

namespace cfr::test {
namespace {

template <class Scalar>
constexpr bool kIsSingle = std::is_same_v<Scalar, float>;

Array machine_values(const Expression& tree, const Matrix& inputs, bool single) {
    const TreeTable table(view_of(inputs), row_range(0, inputs.rows()), Array::Zero(inputs.cols()));
    TreeCurve curve(tree, table, {single, false});
    Array values;
    curve.predict(curve.program().read(tree), values);
    return values.head(inputs.rows());
}

Matrix machine_jacobian(const Expression& tree, const Matrix& inputs) {
    const TreeTable table(view_of(inputs), row_range(0, inputs.rows()), Array::Zero(inputs.cols()));
    TreeCurve curve(tree, table, {false, false});
    const Vector parameters = curve.program().read(tree);
    Matrix block(table.padded_rows(), parameters.size());
    curve.differentiate(parameters, 0, block.rows(), Array::Ones(block.rows()), block);
    return block.topRows(inputs.rows());
}

Expression fitted_to(const Table& table, Expression tree, int iterations, bool single) {
    const Sample& rows = table.problem.sample();
    TreeCurve curve(tree, rows.table(), {single});
    Effort effort;
    LeastSquares squares(curve, rows.loss(), effort);
    const MarquardtSummary summary =
        levenberg_marquardt(squares, curve.program().read(tree), {{iterations, 0.0}}, Budget());
    curve.program().write(summary.point.parameters, tree);
    return tree;
}

/// Their inputs lie within 1 of `place`, and each has the same shape wherever that is.
std::vector<Expression> laws(double place, double a, double b, double c) {
    const Expression line = a * x(0) + (b - a * place);
    const Expression bell = apply(Op::Neg, apply(Op::Square, x(0) - number(place + c)));
    return {a * x(0) + b * x(1) - number((a + b) * place - c),
            a * apply(Op::Exp, bell * number(b)),
            c * apply(Op::Sin, line),
            (x(1) - number(place - c)) / line,
            number(c) - b * apply(Op::Log, x(2) - number(place - a)),
            apply(Op::Pow, x(1) - number(place - b), number(a))};
}

TEST_CASE_TEMPLATE("machine: each operator at the edges of its domain", Scalar, float, double) {
    const std::array edges{0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -2.0, 2.5, 3.0, -20.25};
    Matrix inputs(length(edges) * length(edges), 2);
    for (Index i = 0; i < inputs.rows(); ++i) {
        inputs(i, 0) = edges[i / length(edges)];
        inputs(i, 1) = edges[i % length(edges)];
    }
    for_operators([&](const Operator& row) {
        const Array found = machine_values(on_inputs(row.op), inputs, kIsSingle<Scalar>);
        const Array expected = plain_values(on_inputs(row.op), inputs);
        for (Index i = 0; i < inputs.rows(); ++i) {
            INFO(inputs(i, 0), " and ", inputs(i, 1), " give ", found[i]);
            if (std::isfinite(expected[i])) {
                REQUIRE(std::abs(found[i] - expected[i]) <=
                        8 * std::numeric_limits<Scalar>::epsilon() * (1 + std::abs(expected[i])));
                REQUIRE(found[i] == static_cast<Scalar>(found[i]));
            } else {
                REQUIRE((std::isnan(expected[i]) ? std::isnan(found[i]) : found[i] == expected[i]));
            }
        }
    });
}

TEST_CASE("machine: the single-precision functions are within two places over a wide range") {
    for (const Op op : {Op::Sin, Op::Cos, Op::Exp, Op::Log}) {
        INFO(std::string(describe(op).name));
        Random random(0, 0);
        Matrix inputs = random_matrix(random, 10'000, 1, -80.0, 80.0);
        for (double& value : inputs.reshaped()) {
            const double wide = random.chance(0.5) ? value : 0.02 * value;
            value = static_cast<float>(op == Op::Log ? std::exp(wide) : wide);
        }
        const Array expected = plain_values(on_inputs(op), inputs);
        // A wave is accurate in absolute terms only.
        const Array size = expected.abs().max(describe(op).shape == Shape::Wave ? 1.0 : 0.0);
        Reference{expected, 2.0 * std::numeric_limits<float>::epsilon() * size}.check(
            machine_values(on_inputs(op), inputs, true));
    }
}

TEST_CASE_TEMPLATE("machine: values around the sizes of strips and blocks", Scalar, float, double) {
    for (const Index rows : {1, 15, 16, 17, 127, 129, 257, 1'000}) {
        CAPTURE(rows);
        std::vector<double> judged;
        const auto check = [&](const Expression& tree, Random& random) {
            const Matrix inputs = random_rows(random, rows).cast<Scalar>().template cast<double>();
            judged.push_back(reference<Scalar>(tree, inputs)
                                 .check(machine_values(tree, inputs, kIsSingle<Scalar>)));
        };
        for_trees(rows > 200 ? 40 : 80, 0.4, check, rows);
        CHECK(mean_of(judged) > 0.4);
    }
}

TEST_CASE("machine: the Jacobian is the slope by each constant") {
    std::vector<double> judged;
    for_trees(400, 0.0, [&](const Expression& tree, Random& random) {
        if (has_steps(tree)) {
            return;  // They land on the edges of domains, which have a test of their own.
        }
        const Matrix inputs = random_matrix(random, random.chance(0.5) ? 17 : 129, kInputs, -3, 3);
        const Matrix jacobian = machine_jacobian(tree, inputs);
        REQUIRE(jacobian.cols() == tree.count(Op::Constant));
        const Reference values = reference(tree, inputs);
        for (Index node = 0, column = 0; node < tree.size(); ++node) {
            const auto moved = [&](double step) {
                Expression other = tree;
                other.nodes[node].value += step;
                return plain_values(other, inputs);
            };
            if (tree.nodes[node].op == Op::Constant) {
                CAPTURE(node);
                judged.push_back(differences(values, moved).check(jacobian.col(column++)));
            }
        }
    });
    CHECK(mean_of(judged) > 0.3);
}

TEST_CASE("machine: constants that have no effect at 0 have no slope there") {
    std::vector<Expression> trees{
        apply(Op::Div0, number(1.5), 2.0 * x(0)), apply(Op::Pow, x(0), number(1.5)),
        apply(Op::Pow, 2.0 * x(0), number(0.5)), apply(Op::Acos, apply(Op::Exp, -2.0 * x(0)))};
    for (const Op op : {Op::Sqrt, Op::Abs, Op::Floor, Op::Ceil, Op::Round}) {
        trees.push_back(apply(op, 2.0 * x(0)));
    }
    for (const Expression& tree : trees) {
        CAPTURE(tree);
        CHECK(machine_jacobian(tree, Eigen::Vector2d(0.0, 0.5)).row(0).isZero(0.0));
    }
}

TEST_CASE_TEMPLATE("machine: a fit finds planted constants, far from 0 too", Scalar, float,
                   double) {
    const double tolerance = kIsSingle<Scalar> ? 1e-4 : 1e-8;
    for (const double place : {0.0, 1e3, 1e6}) {
        const std::vector<Expression> planted = laws(place, 1.5, 2.2, 0.4);
        const std::vector<Expression> starts = laws(place, 1.2, 2.6, 0.6);
        for (const Index rows : {17, 300}) {
            Random random(rows, 0);
            const Matrix inputs = random_matrix(random, rows, kInputs, place - 1.0, place + 1.0);
            for (Index i = 0; i < length(planted); ++i) {
                INFO(planted[i], "on ", rows, " rows");
                const Table table(inputs, plain_values(planted[i], inputs));
                const Expression found = fitted_to(table, starts[i], 50, kIsSingle<Scalar>);
                for (Index node = 0; node < found.size(); ++node) {
                    CHECK(found.nodes[node].value == near(planted[i].nodes[node].value, tolerance));
                }
                Reference{table.target, tolerance + 1e-7 * table.target.abs()}.check(
                    plain_values(found, inputs));
            }
        }
    }
}

TEST_CASE_TEMPLATE("machine: a fit never does harm", Scalar, float, double) {
    std::vector<double> gained;
    for_trees(150, 0.4, [&](const Expression& tree, Random& random) {
        const Matrix inputs = random_rows(random, 33);
        const Table table(inputs, random_matrix(random, 33, 1, -2.0, 2.0));
        const Expression found = fitted_to(table, tree, 5, kIsSingle<Scalar>);
        REQUIRE(found.size() == tree.size());
        for (Index node = 0; node < tree.size(); ++node) {
            REQUIRE(found.nodes[node].op == tree.nodes[node].op);
            REQUIRE(found.nodes[node].input == tree.nodes[node].input);
            REQUIRE(std::isfinite(found.nodes[node].value));
        }
        const Reference before = reference<Scalar>(tree, inputs);
        const Reference after = reference<Scalar>(found, inputs);
        const auto norm = [](const Array& values) { return values.matrix().norm(); };
        if (const double slack = norm(before.slack + after.slack); std::isfinite(slack)) {
            const double gain =
                norm(before.values - table.target) - norm(after.values - table.target);
            CHECK(gain >= -slack);
            gained.push_back(gain > 1e-3 ? 1.0 : 0.0);
        }
    });
    CHECK(mean_of(gained) > 0.3);
}

}  // namespace
}  // namespace cfr::test
