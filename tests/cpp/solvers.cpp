// These tests give the solvers problems whose minima are known by other means.

#include "fit/levenberg_marquardt.hpp"
#include "fit/nelder_mead.hpp"
#include "fit/trust_region.hpp"
#include "kit.hpp"

namespace cfr::test {
namespace {

/// It has the Jacobian and then the values from a function, and a penalty on its parameters' size.
class GivenCurve : public Curve {
public:
    using Function = std::function<Matrix(const Vector&)>;

    explicit GivenCurve(Function function) : function_(std::move(function)) {}

    void predict(const Vector& parameters, Array& prediction) override {
        prediction = padded(parameters).col(parameters.size());
    }
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<float>& block) override {
        Matrix wide(rows, parameters.size());
        differentiate(parameters, first, rows, scale, wide);
        block.topLeftCorner(rows, wide.cols()) = wide.cast<float>();
    }
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<double>& block) override {
        const Matrix all = padded(parameters);
        for (Index j = 0; j < parameters.size(); ++j) {
            for (Index i = 0; i < rows; ++i) {
                block(i, j) = all(first + i, j) * scale[first + i];
            }
        }
    }
    [[nodiscard]] double row_work() const override { return 1.0; }

    double penalty(const Vector& parameters) override { return ridge * parameters.squaredNorm(); }
    void add_penalty(const Vector& parameters, double strength, Matrix& equations) override {
        for (Index j = 0; j < parameters.size(); ++j) {
            equations(j, j) += strength * ridge;
            equations(parameters.size(), j) -= strength * ridge * parameters[j];
        }
    }

    double ridge = 0.0;

private:
    [[nodiscard]] Matrix padded(const Vector& parameters) const {
        const Matrix own = function_(parameters);
        Matrix all = Matrix::Zero(round_up(own.rows(), kStripRows), own.cols());
        all.topRows(own.rows()) = own;
        return all;
    }

    Function function_;
};

GivenCurve::Function linear(const Matrix& design) {
    return [design](const Vector& parameters) {
        Matrix all(design.rows(), design.cols() + 1);
        all << design, times(design, parameters);
        return all;
    };
}

/// a·exp(-b·t) + c, for t from 0 to 4.
Matrix decay(const Vector& p) {
    Matrix all = Matrix::Ones(41, 4);
    for (Index i = 0; i < all.rows(); ++i) {
        const double t = 0.1 * real(i);
        all(i, 0) = std::exp(-p[1] * t);
        all(i, 1) = -p[0] * t * all(i, 0);
        all(i, 3) = p[0] * all(i, 0) + p[2];
    }
    return all;
}

/// With a target of 0, the sum of its squares is Rosenbrock's function.
Matrix valley(const Vector& p) {
    Matrix all(2, 3);
    all << -20.0 * p[0], 10.0, 10.0 * (p[1] - square(p[0])), -1.0, 0.0, 1.0 - p[0];
    return all;
}

struct Fit {
    Fit(GivenCurve::Function function, const Vector& target)
        : table(Matrix::Zero(target.size(), 1), target),
          curve(std::move(function)),
          squares(curve, table.problem.sample().loss(), effort) {}

    Point by_marquardt(const Vector& start, int iterations = 200, const Budget& budget = {}) {
        return levenberg_marquardt(squares, start, {{iterations, 0.0}}, budget).point;
    }
    Descent by_trust_region(const Vector& start, double bound = kInfinity, int iterations = 1'000,
                            const Budget& budget = {}) {
        const Array high = Array::Constant(start.size(), bound);
        return descend(squares, {-high, high}, start, {iterations}, budget);
    }

    Table table;
    GivenCurve curve;
    Effort effort;
    LeastSquares squares;
};

TEST_CASE("least squares: leverages stay possible when the equations have lost their digits") {
    for_seeds(20, [](Random& random) {
        const Matrix rows = random_matrix(random, 5 + random.below(300), 4);
        Fit fit(linear(rows.leftCols(3)), rows.col(3));
        const Point point = fit.squares.at(random_matrix(random, 3, 1));
        const Array leverage = fit.squares.leverages(point, 1e-3 * fit.squares.linearise(point));
        CHECK(leverage.maxCoeff() <= 1.0);
        CHECK(leverage.sum() <= 3.0 + 1e-9);
    });
}

TEST_CASE("least squares: the normal equations and the R factor are those of all blocks") {
    for_seeds(8, [](Random& random) {
        Matrix rows = random_matrix(random, 10 + random.below(700), 4);
        Fit fit(linear(rows.leftCols(3)), rows.col(3));
        const Point point = fit.squares.at(random_matrix(random, 3, 1));
        rows.col(3) -= times(rows.leftCols(3), point.parameters);
        const Matrix expected = products(rows, rows);
        const auto equations = [&]() -> Matrix {
            return fit.squares.linearise(point).selfadjointView<Eigen::Lower>();
        };
        CHECK(point.sum_of_squares == near(expected(3, 3)));
        CHECK(gap(equations(), expected) < 1e-5);
        fit.squares.widen();
        CHECK(gap(equations(), expected) < 1e-13);
        const Matrix r_factor = r_factor_at(fit.squares, point, Budget());
        CHECK(gap(products(r_factor, r_factor), expected) < 1e-13);
    });
}

TEST_CASE("least squares: a left-out prediction is that of a fit without the row") {
    for_seeds(5, [](Random& random) {
        const Matrix design = random_matrix(random, 40, 3);
        const Vector target = random_matrix(random, 40, 1);
        Fit fit(linear(design), target);
        fit.squares.widen();
        Vector expected(40);
        for (Index row = 0; row < 40; ++row) {
            Matrix others = design;
            others.row(row).setZero();
            expected[row] = design.row(row).dot(Regression(others, target).weights);
        }
        const Point best = fit.squares.at(Regression(design, target).weights);
        CHECK(gap(fit.squares.left_out_predictions(best).head(40), expected) < 1e-9);
    });
}

TEST_CASE("solvers: both reach the linear least-squares solution") {
    for_seeds(20, [](Random& random) {
        const Matrix design = random_matrix(random, 20 + random.below(40), 1 + random.below(7));
        const Vector target = random_matrix(random, design.rows(), 1);
        const Vector start = random_matrix(random, design.cols(), 1, -50.0, 50.0);
        const Regression expected(design, target);
        Fit fit(linear(design), target);
        CHECK(gap(fit.by_marquardt(start).parameters, expected.weights) < 1e-5);
        const Descent descent = fit.by_trust_region(start);
        CHECK(gap(descent.point.parameters, expected.weights) < 1e-8);
        CHECK(descent.point.sum_of_squares == near(expected.rss));
        CHECK(descent.converged);
        CHECK(!descent.singular);
    });
}

TEST_CASE("solvers: both find a planted decay, and the end of Rosenbrock's valley") {
    for_seeds(15, [](Random& random) {
        const Vector planted = random_matrix(random, 3, 1, 0.5, 3.0);
        const Vector start = random_matrix(random, 3, 1, 0.5, 3.0);
        Fit fit(decay, decay(planted).col(3));
        CHECK(gap(fit.by_marquardt(start).parameters, planted) < 1e-10);
        CHECK(gap(fit.by_trust_region(start).point.parameters, planted) < 1e-10);

        const Vector far = random_matrix(random, 2, 1, -3.0, 3.0);
        Fit curved(valley, Vector::Zero(2));
        CHECK(gap(curved.by_marquardt(far).parameters, Vector::Ones(2)) < 1e-10);
        CHECK(gap(curved.by_trust_region(far).point.parameters, Vector::Ones(2)) < 1e-10);
    });
}

TEST_CASE("solvers: one more iteration never raises the sum of squares") {
    for_seeds(10, [](Random& random) {
        Fit fit(decay, random_matrix(random, 41, 1));
        const Vector start = random_matrix(random, 3, 1, -3.0, 3.0);
        const double first = fit.squares.at(start).sum_of_squares;
        std::array last{first, first};
        for (int iterations = 1; iterations < 7; ++iterations) {
            const std::array now{
                fit.by_marquardt(start, iterations).sum_of_squares,
                fit.by_trust_region(start, kInfinity, iterations).point.sum_of_squares};
            CHECK(now[0] <= last[0]);
            CHECK(now[1] <= last[1] * (1.0 + 1e-12));
            last = now;
        }
        CHECK(std::max(last[0], last[1]) < first);
    });
}

TEST_CASE("solvers: both stay put without time, or without a finite start") {
    Fit fit(decay, Vector::Ones(41));
    Budget expired;
    expired.set_deadline(0.0);
    const Vector start = Vector::Constant(3, 2.0);
    CHECK(gap(fit.by_marquardt(start, 10, expired).parameters, start) == 0.0);
    CHECK(gap(fit.by_trust_region(start, kInfinity, 10, expired).point.parameters, start) == 0.0);

    const Vector overflowing = Vector::Constant(3, -1e3);
    CHECK(fit.by_marquardt(overflowing).sum_of_squares == kInfinity);
    CHECK(!fit.by_trust_region(overflowing).converged);
}

TEST_CASE("levenberg-marquardt: a penalty counts in units of the residual variance") {
    for_seeds(10, [](Random& random) {
        const Matrix design = random_matrix(random, 40, 3);
        const Vector target = random_matrix(random, 40, 1);
        Fit fit(linear(design), target);
        fit.curve.ridge = random.uniform(10.0, 100.0);
        const Point point = fit.by_marquardt(Vector::Ones(3));
        Matrix system = products(design, design);
        system.diagonal().array() += fit.curve.ridge * point.sum_of_squares / (40.0 - 3.0);
        CHECK(gap(point.parameters, solved(system, products(design, target))) < 1e-5);
    });
}

TEST_CASE("trust region: within bounds it finds the best of all faces of the box") {
    int bounded = 0;
    for_seeds(30, [&](Random& random) {
        const Matrix design = random_matrix(random, 20, 3, -0.3, 1.0);
        const Vector target = random_matrix(random, 20, 1, -3.0, 3.0);
        const double bound = 0.5;
        double best = kInfinity;
        for (int face = 0; face < 27; ++face) {
            const std::array sides{face % 3 - 1, face / 3 % 3 - 1, face / 9 - 1};
            std::vector<Index> free;
            Vector rest = target;
            for (Index j = 0; j < 3; ++j) {
                rest -= sides[j] * bound * design.col(j);
                if (sides[j] == 0) {
                    free.push_back(j);
                }
            }
            const Regression on_face(columns_of(design, free), rest);
            if ((on_face.weights.array().abs() <= bound).all()) {
                best = std::min(best, on_face.rss);
            }
        }
        const Descent descent = Fit(linear(design), target)
                                    .by_trust_region(random_matrix(random, 3, 1, -0.5, 0.5), bound);
        const double largest = descent.point.parameters.cwiseAbs().maxCoeff();
        CHECK(descent.converged);
        CHECK(descent.point.sum_of_squares == near(best));
        CHECK(largest <= bound);
        bounded += largest == bound ? 1 : 0;
    });
    CHECK(bounded > 20);
}

TEST_CASE("trust region: it keeps digits that the normal equations lose") {
    Matrix powers(50, 13);  // Its condition number is about 1e9.
    for (Index i = 0; i < powers.rows(); ++i) {
        for (Index j = 0; j < powers.cols(); ++j) {
            powers(i, j) = std::pow(real(i) / 49.0, j);
        }
    }
    const Vector planted = Vector::Ones(13);
    const Descent descent =
        Fit(linear(powers), times(powers, planted)).by_trust_region(Vector::Zero(13));
    CHECK(gap(descent.point.parameters, planted) < 1e-5);
    CHECK(gap(Regression(powers, times(powers, planted)).weights, planted) > 1e-3);
}

TEST_CASE("trust region: it says when the rows can't tell the parameters apart") {
    for_seeds(10, [](Random& random) {
        Matrix design = random_matrix(random, 20, 3);
        design.col(2) = design.col(0) + design.col(1);
        const Vector target = random_matrix(random, 20, 1);
        const Descent descent = Fit(linear(design), target).by_trust_region(Vector::Ones(3));
        CHECK(descent.singular);
        CHECK(descent.point.sum_of_squares == near(Regression(design.leftCols(2), target).rss));
    });
}

TEST_CASE("nelder-mead: it finds the bottom of a bowl, and returns that point's cost") {
    for_seeds(12, [](Random& random) {
        const Matrix design = random_matrix(random, 12, 1 + random.below(5));
        const Vector target = random_matrix(random, 12, 1);
        const auto cost = [&](const Vector& p) {
            return (target - times(design, p)).squaredNorm();
        };
        Vector point = random_matrix(random, design.cols(), 1, -5.0, 5.0);
        const double lowest = nelder_mead(cost, point, {4, 500, 50}, Budget());
        CHECK(lowest == cost(point));
        CHECK(lowest == near(Regression(design, target).rss, 1e-8));
    });
}

TEST_CASE("nelder-mead: it copes with a curved valley, kinks and infinite costs") {
    for_seeds(8, [](Random& random) {
        const auto minimum = [&](const std::function<double(const Vector&)>& cost) {
            Vector point = random_matrix(random, 2, 1, -2.0, 0.0);
            nelder_mead(cost, point, {6, 300, 50}, Budget());
            return point;
        };
        const auto curved = [](const Vector& p) { return valley(p).col(2).squaredNorm(); };
        const auto kinked = [](const Vector& p) {
            return std::abs(p[0] - 1.0) + 3.0 * std::abs(p[1] - 1.0);
        };
        const auto walled = [](const Vector& p) {
            return p[0] > 1.0 ? kInfinity : square(p[0] - 2.0) + square(p[1] - 1.0);
        };
        CHECK(gap(minimum(curved), Vector::Ones(2)) < 1e-6);
        CHECK(gap(minimum(kinked), Vector::Ones(2)) < 1e-6);
        CHECK(gap(minimum(walled), Vector::Ones(2)) < 0.05);  // A simplex flattens against a wall.
    });
}

TEST_CASE("nelder-mead: it ends at the lowest cost that it has seen, however rough the ground") {
    for_seeds(40, [](Random& random) {
        double least = kInfinity;
        const auto cost = [&](const Vector& p) {
            const double value = std::sin(1e3 * p.sum()) + 0.01 * p.squaredNorm();
            least = std::min(least, value);
            return value;
        };
        Vector point = random_matrix(random, random.below(5), 1);
        const double lowest = nelder_mead(cost, point, {2, random.below(30)}, Budget());
        CHECK(lowest == least);
        CHECK(lowest == cost(point));
    });
}

}  // namespace
}  // namespace cfr::test
