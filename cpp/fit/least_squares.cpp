#include "fit/least_squares.hpp"

namespace cfr {
namespace {

constexpr Index kBlockRows = 256;

// Residuals are always double, so a single-precision Jacobian only blurs the direction of a step.
// That matters once the fit is so close that it turns on nearly dependent columns. Both bounds are
// on the mean squared residual, and the upper one keeps clear of overflow.
constexpr double kSingleFrom = 1e-5;
constexpr double kSingleUpTo = 1e6;

// A row that the fit hinges on, such as the end of a steep wall, would otherwise outvote all the
// others. Leaving one out may add at most this share to the sum of squares.
constexpr double kLargestSurprise = 0.5;

}  // namespace

LeastSquares::LeastSquares(Curve& curve, const Loss& loss, Effort& effort, double softness)
    : curve_(curve), loss_(loss), smoothing_{0.0, softness}, effort_(effort) {}

void LeastSquares::fill_residuals(const Array& prediction, Array& residuals, Array* slopes) {
    const bool is_surrogate = loss_.traits().has_surrogate && !loss_.traits().is_sum_of_squares;
    if (is_surrogate && smoothing_.typical_error == 0.0 && prediction.allFinite()) {
        smoothing_.typical_error = loss_.typical_error(prediction);
    }
    loss_.residuals(prediction, smoothing_, residuals, slopes);
    if (normaliser_ == 0.0 && smoothing_.typical_error > 0.0) {
        const double size = std::sqrt(residuals.square().sum() / real(loss_.rows()));
        normaliser_ = size > 0.0 ? smoothing_.typical_error / size : 1.0;
    }
    if (is_surrogate) {
        residuals *= normaliser_;
    }
}

const Array& LeastSquares::row_scales(const Point& point) {
    if (!loss_.traits().has_surrogate) {
        return loss_.response().root_weight;
    }
    Array unused;
    fill_residuals(point.prediction, unused, &slopes_);
    return loss_.traits().is_sum_of_squares ? slopes_ : slopes_ *= normaliser_;
}

void LeastSquares::evaluate(Point& point) {
    curve_.project(point.parameters, point.prediction);
    fill_residuals(point.prediction, point.residuals, nullptr);
    CFR_DCHECK(point.prediction.size() == loss_.response().target.size());
    const double surrogate = loss_.traits().has_surrogate ? std::min(loss_.row_work(), 40.0) : 0.0;
    effort_.spend_on_pass(real(point.prediction.size()) * (curve_.row_work() + surrogate) + 300.0);
    point.sum_of_squares = finite_or_infinite(point.residuals.square().sum());
}

Point LeastSquares::at(Vector parameters) {
    Point point{std::move(parameters), {}, {}};
    evaluate(point);
    return point;
}

double LeastSquares::variance(const Point& point, Index fitted) const {
    return point.sum_of_squares / real(std::max<Index>(loss_.rows() - fitted, 1)) +
           loss_.rounding_variance();
}

template <class Visitor>
void LeastSquares::for_each_block(const Point& point, const Visitor& visitor) {
    const Index total = point.prediction.size();
    const Index columns = point.parameters.size() + 1;
    const Array& scales = row_scales(point);
    const auto sweep = [&](auto& block) {
        if (block.cols() != columns) {
            block.setZero(std::min(kBlockRows, round_up(total, Cholesky::kRowsAtOnce)), columns);
        }
        for (Index first = 0; first < total; first += kBlockRows) {
            const Index rows = std::min(kBlockRows, total - first);
            curve_.differentiate(point.parameters, first, rows, scales, block);
            visitor(block, first, rows);
        }
        const double product_work = 0.004 * sizeof(block(0, 0));
        effort_.spend_on_pass(
            real(total) * (3.0 * curve_.row_work() + product_work * real(columns * (columns + 8))));
    };
    const double mean_square = point.sum_of_squares / real(loss_.rows());
    if (!needs_double_ && curve_.allows_single_precision() && mean_square > kSingleFrom &&
        mean_square < kSingleUpTo) {
        sweep(single_block_);
    } else {
        sweep(double_block_);
    }
}

Matrix LeastSquares::linearise(const Point& point) {
    const Index count = point.parameters.size() + 1;
    Matrix equations = Matrix::Zero(count, count);
    for_each_block(point, [&](auto& block, Index first, Index rows) {
        std::copy_n(&point.residuals[first], rows, &block(0, count - 1));
        const ColumnSpan columns{block.data(), rows, count, block.rows()};
        add_products(columns, columns, equations);
    });
    return equations;
}

Array LeastSquares::leverages(const Point& point, Matrix equations) {
    const Index count = point.parameters.size();
    curve_.add_penalty(point.parameters, variance(point, count), equations);
    Cholesky gram;
    for (double jitter = 1e-12;
         !gram.factor(equations, jitter * equations.diagonal().head(count));) {
        jitter *= 100.0;
        if (jitter > 1.0) {
            return {};
        }
    }
    Array leverage(point.prediction.size());
    for_each_block(point, [&](auto& block, Index first, Index rows) {
        gram.whitened_norms(block, rows, &leverage[first]);
    });
    // Exactly, none is above 1 and they add up to the rank. Terms that all but cancel break both.
    return (leverage * std::min(1.0, real(count) / (leverage.sum() + kTiny))).min(1.0);
}

Array LeastSquares::left_out_predictions(const Point& point) {
    const Array leverage = leverages(point);
    if (leverage.size() == 0) {
        return {};
    }
    const double noise = variance(point, point.parameters.size());
    const Array growth = (1.0 - leverage)
                             .max(1e-9)
                             .inverse()
                             .min((1.0 + kLargestSurprise * real(loss_.rows()) * noise /
                                             (point.residuals.square() + 1e-18 * noise))
                                      .sqrt());
    return loss_.response().target - (loss_.response().target - point.prediction) * growth;
}

}  // namespace cfr
