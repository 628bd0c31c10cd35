// These tests compare the linear algebra with Eigen's LU decomposition and with brute force.

#include "kit.hpp"
#include "linalg/qr.hpp"
#include "linalg/stepwise.hpp"
#include "linalg/subset.hpp"

namespace cfr::test {
namespace {

Matrix lower_half(const Matrix& matrix) { return matrix.triangularView<Eigen::Lower>(); }

Matrix side_by_side(const Matrix& left, const Matrix& right) {
    Matrix both(left.rows(), left.cols() + right.cols());
    both << left, right;
    return both;
}

Matrix factor_of(Matrix rows) {
    Matrix r_factor = Matrix::Zero(rows.cols(), rows.cols());
    qr_update(r_factor, rows, rows.rows());
    return r_factor;
}

TEST_CASE_TEMPLATE("gram: products are added for any number of columns", Scalar, float, double) {
    for_seeds(60, [](Random& random) {
        const double tolerance = 64 * std::numeric_limits<Scalar>::epsilon();
        const Index rows = kStripRows * (1 + random.below(4));
        const Index stride = rows + kStripRows * random.below(2);
        const Matrix left = random_matrix(random, stride, 1 + random.below(13));
        const Matrix right = random_matrix(random, stride, 1 + random.below(13));
        Columns<Scalar> a = left.cast<Scalar>();
        Columns<Scalar> b = right.cast<Scalar>();
        const ColumnSpan<Scalar> span{a.data(), rows, a.cols(), stride};

        Matrix sum = Matrix::Ones(a.cols(), b.cols());
        Matrix expected = sum + products(left.topRows(rows), right.topRows(rows));
        add_products(span, ColumnSpan<Scalar>{b.data(), rows, b.cols(), stride}, sum);
        CHECK(gap(sum, expected) < tolerance);

        sum = Matrix::Ones(a.cols(), a.cols());
        expected = sum + products(left.topRows(rows), left.topRows(rows));
        add_products(span, span, sum);
        CHECK(gap(lower_half(sum), lower_half(expected)) < tolerance);
    });
}

TEST_CASE("cholesky: it solves the leading part of a lower triangle plus a diagonal") {
    Cholesky cholesky;
    for_seeds(40, [&](Random& random) {
        const Index size = 1 + random.below(36);
        const Matrix design = random_matrix(random, 48, size + random.below(3));
        Matrix gram = Matrix::Zero(design.cols(), design.cols());
        add_gram(design, gram);
        const Vector extra = random_matrix(random, size, 1, 0.0, 1.0);
        Matrix system = products(design.leftCols(size), design.leftCols(size));
        system.diagonal() += extra;

        const Vector right = random_matrix(random, size, 1);
        REQUIRE(cholesky.factor(lower_half(gram), extra));
        CHECK(gap(cholesky.solve(right), solved(system, right)) < 1e-12);
    });
}

TEST_CASE("cholesky: it fails just where the matrix stops being positive definite") {
    for_seeds(20, [](Random& random) {
        // Columns that add up to 0 make the least eigenvalue 0.
        Matrix design = random_matrix(random, 40, 2 + random.below(20));
        design.col(0) -= Vector(design.rowwise().sum());
        Matrix gram = products(design, design);
        Cholesky cholesky;
        CHECK(cholesky.factor(gram, Vector::Constant(gram.cols(), 1e-9)));
        CHECK(!cholesky.factor(gram, Vector::Constant(gram.cols(), -1e-9)));
        gram(1, 0) = kNaN;
        CHECK(!cholesky.factor(gram, Vector::Ones(gram.cols())));
    });
}

TEST_CASE_TEMPLATE("cholesky: whitened norms are the leverages", Scalar, float, double) {
    for_seeds(10, [](Random& random) {
        const Matrix design = random_matrix(random, 64, 1 + random.below(8));
        const Matrix gram = products(design, design);
        Cholesky cholesky;
        REQUIRE(cholesky.factor(gram, Vector::Zero(gram.cols())));
        Columns<Scalar> block = design.cast<Scalar>();
        Vector norms(1 + random.below(64));
        cholesky.whitened_norms(block, norms.size(), norms.data());
        for (Index i = 0; i < norms.size(); ++i) {
            const Vector row = design.row(i);
            CHECK(norms[i] ==
                  near(row.dot(solved(gram, row)), 100 * std::numeric_limits<Scalar>::epsilon()));
        }
    });
}

TEST_CASE("qr: a norm neither overflows nor underflows") {
    for (const double unit : {1e-300, 1e-160, 1.0, 1e160, 1e300}) {
        CHECK(safe_norm(Eigen::Vector2d(3.0 * unit, -4.0 * unit)) / unit == near(5.0, 1e-15));
    }
    CHECK(safe_norm(Vector::Zero(3)) == 0.0);
    CHECK(safe_norm(Vector()) == 0.0);
    CHECK(std::isnan(safe_norm(Eigen::Vector2d(1.0, kNaN))));
}

TEST_CASE("qr: updates by any blocks give a triangle with the rows' own products") {
    for_seeds(40, [](Random& random) {
        const Index count = 1 + random.below(8);
        const Matrix rows = random_matrix(random, 30 + random.below(30), count + 1);
        Matrix r_factor = Matrix::Zero(count + 1, count + 1);
        for (Index first = 0; first < rows.rows();) {
            const Index used = std::min(1 + random.below(20), rows.rows() - first);
            Matrix block = Matrix::Constant(24, count + 1, kNaN);
            block.topRows(used) = rows.middleRows(first, used);
            qr_update(r_factor, block, used);
            first += used;
        }
        CHECK(r_factor.isUpperTriangular(0.0));
        CHECK(gap(products(r_factor, r_factor), products(rows, rows)) < 1e-13);

        const Regression expected(rows.leftCols(count), rows.col(count));
        CHECK(gap(back_substitute(r_factor), expected.weights) < 1e-11);
        CHECK(square(r_factor(count, count)) == near(expected.rss));
        CHECK(gap(products(regular_inverse(r_factor, 1e-6).transpose(),
                           r_factor.topLeftCorner(count, count)),
                  Matrix::Identity(count, count)) < 1e-12);
    });
}

TEST_CASE("qr: a regression doesn't depend on the columns' units") {
    for_seeds(40, [](Random& random) {
        Matrix design = random_matrix(random, 30, 1 + random.below(8));
        const Vector target = random_matrix(random, 30, 1);
        const Regression expected(design, target);
        Vector units(design.cols());
        for (Index j = 0; j < design.cols(); ++j) {
            units[j] = std::pow(10.0, random.uniform(-200.0, 200.0));
            design.col(j) *= units[j];
        }
        CHECK(gap(linear_regression(design, target).cwiseProduct(units), expected.weights) < 1e-11);
    });
}

TEST_CASE("qr: pivoting finds the rank, and gives the dependent columns 0") {
    for_seeds(60, [](Random& random) {
        const Index rank = 1 + random.below(5);
        const Matrix basis = random_matrix(random, 30, rank);
        Matrix design = products(basis.transpose(), random_matrix(random, rank, rank + 3));
        design.col(random.below(design.cols())).setZero();
        const Vector target = random_matrix(random, 30, 1);
        const Matrix r_factor = factor_of(side_by_side(design, target));

        const PivotedQr model(r_factor);
        const Vector weights = model.solution();
        CHECK(model.count() == rank);
        CHECK((weights.array() != 0.0).count() == rank);
        CHECK((target - times(design, weights)).squaredNorm() ==
              near(Regression(basis, target).rss));
        CHECK(regular_inverse(r_factor, 1e-10).size() == 0);
    });
}

TEST_CASE("qr: a fit of some candidates leaves the other parameters at 0") {
    for_seeds(30, [](Random& random) {
        const Matrix rows = random_matrix(random, 30, 8);
        const std::vector<Index> chosen = random.sample(1 + random.below(7), 7);
        Vector expected = Vector::Zero(7);
        expected(chosen) = Regression(columns_of(rows, chosen), rows.col(7)).weights;
        CHECK(gap(PivotedQr(factor_of(rows), chosen).solution(), expected) < 1e-11);
    });
}

TEST_CASE("stepwise: any toggles give what fitting the included columns anew gives") {
    for_seeds(20, [](Random& random) {
        const Index count = 2 + random.below(6);
        const Matrix design = random_matrix(random, 30, count);
        const Vector target = random_matrix(random, 30, 1);
        const Vector start = random_matrix(random, count, 1);
        const Matrix rows = side_by_side(design, target - times(design, start));
        std::vector<Index> included = row_range(0, random.below(count + 1));
        Stepwise stepwise(lower_half(products(rows, rows)), start, length(included));

        for (int step = 0; step < 15; ++step) {
            const double before = Regression(columns_of(design, included), target).rss;
            const Index column = random.below(count);
            const auto place = std::find(included.begin(), included.end(), column);
            REQUIRE(stepwise.included(column) == (place != included.end()));
            place == included.end() ? included.insert(place, column) : included.erase(place);

            const Regression after(columns_of(design, included), target);
            CHECK(std::abs(stepwise.delta_rss(column) - std::abs(after.rss - before)) < 1e-11);
            stepwise.toggle(column);
            Vector expected = Vector::Zero(count);
            expected(included) = after.weights;
            CHECK(gap(stepwise.solution(), expected) < 1e-10);
        }
    });
}

TEST_CASE("stepwise: a column in the span of the included ones gains nothing") {
    for_seeds(20, [](Random& random) {
        Matrix rows = random_matrix(random, 30, 4);
        rows.col(2) = rows.col(0) - 0.7 * rows.col(1);
        CHECK(Stepwise(lower_half(products(rows, rows)), Vector::Zero(3), 2).delta_rss(2) == 0.0);
    });
}

TEST_CASE("subset: an exact sum is found among more columns than there are rows") {
    for_seeds(20, [](Random& random) {
        const Matrix columns = random_matrix(random, 48, 60);
        const std::vector<Index> planted = random.sample(1 + random.below(4), 60);
        Vector expected = Vector::Zero(60);
        for (const Index column : planted) {
            expected[column] = random.sign() * std::pow(10.0, random.uniform(-4.0, 0.0));
        }
        Effort effort;
        const Subset subset =
            choose_subset(columns, times(columns, expected), Array::Constant(60, 5.0), 60, effort);
        Vector found = Vector::Zero(60);
        found(subset.columns) = subset.weights;
        CHECK(subset.columns.size() == planted.size());
        CHECK(gap(found, expected) < 1e-12);
        CHECK(effort.work > 0.0);
    });
}

TEST_CASE("subset: its score is true, and nearly always the best of all subsets") {
    int optimal = 0;
    for_seeds(20, [&](Random& random) {
        const Matrix columns = random_matrix(random, 32, 6);
        const Vector target =
            times(columns, random_matrix(random, 6, 1)) + random_matrix(random, 32, 1);
        const Array prices = random_matrix(random, 6, 1, 1.0, 8.0);
        const auto score_of = [&](const std::vector<Index>& chosen) {
            return 32.0 * std::log(Regression(columns_of(columns, chosen), target).rss) +
                   prices(chosen).sum();
        };
        double best = kInfinity;
        for (unsigned members = 1; members < 64; ++members) {
            std::vector<Index> chosen;
            for (unsigned column = 0; column < 6; ++column) {
                if ((members >> column & 1U) != 0) {
                    chosen.push_back(column);
                }
            }
            best = std::min(best, score_of(chosen));
        }
        Effort effort;
        const Subset subset = choose_subset(columns, target, prices, 6, effort);
        CHECK(subset.score == near(score_of(subset.columns)));
        CHECK(gap(subset.weights, Regression(columns_of(columns, subset.columns), target).weights) <
              1e-10);
        optimal += subset.score < best + 1e-6 ? 1 : 0;
    });
    CHECK(optimal >= 18);
}

TEST_CASE("subset: it takes two of the scarce columns, however many would help") {
    for_seeds(10, [](Random& random) {
        const Matrix columns = random_matrix(random, 64, 10);
        Effort effort;
        const Subset subset = choose_subset(columns, columns.rightCols(4).rowwise().sum(),
                                            Array::Constant(10, 3.0), 5, effort);
        CHECK(std::count_if(subset.columns.begin(), subset.columns.end(),
                            [](Index column) { return column >= 5; }) == 2);
    });
}

}  // namespace
}  // namespace cfr::test
