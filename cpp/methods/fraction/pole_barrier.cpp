#include "methods/fraction/pole_barrier.hpp"

namespace cfr {
namespace {

using Heights = PoleBarrier::Heights;

/// Gives the residuals and their slopes. In the box the barrier is logarithmic, so that precise
/// data can press close to it, and goes on as a line near 0, so that a fit can start on its wrong
/// side.
std::pair<Heights, Heights> barrier_terms(const Heights& heights) {
    const Strip inner = heights.head<kStripRows>();
    const Strip clamped = inner.max(kStraightBelow);
    const Strip inner_slope = -kInBox * kReach / (clamped * (clamped + kReach));
    const Strip shortfall = (kReach - heights.tail<kStripRows>()).max(0.0);
    std::pair<Heights, Heights> result;
    result.first << kInBox * (1.0 + kReach / clamped).log() + inner_slope * (inner - clamped),
        kInMargin * (1.0 + shortfall / kReach).log();
    result.second << inner_slope, (shortfall > 0.0).select(-kInMargin / (kReach + shortfall), 0.0);
    return result;
}

struct Minimum {
    double height = kInfinity;
    Eigen::RowVectorXd point;
};

/// Slides a strip of points downhill within the box by the signs of the gradient, halving a step
/// when its sign turns. Even lanes begin with long steps, and odd ones with short steps.
Minimum descend(Kernel& kernel, Matrix points, const Box& box, const std::vector<Index>& columns,
                double unit) {
    std::vector<Strip> gradient(points.cols());
    std::vector<Strip> steps(columns.size());
    const Strip first_step = Strip::NullaryExpr([](Index lane) { return kFirstSteps[lane % 2]; });
    Minimum low;
    for (int iteration = 0;; ++iteration) {
        kernel.visit(points, 0);
        const Strip heights = kernel.denominator() * unit;
        if (Index lane = 0; heights.minCoeff() < low.height) {
            low.height = heights.minCoeff(&lane);
            low.point = points.row(lane);
        }
        if (iteration == kDescentSteps) {
            return low;
        }
        for (const Kernel::Entry& entry : kernel.entries()) {
            gradient[entry.column].setZero();
        }
        const std::vector<Strip>& slopes = kernel.denominator_slopes();
        for (const Kernel::Entry& entry : kernel.entries()) {
            gradient[entry.column] += (unit * entry.value) * slopes[entry.row];
        }
        for (Index i = 0; i < length(columns); ++i) {
            const Index column = columns[i];
            const Strip downhill =
                gradient[column].unaryExpr([](double slope) { return std::copysign(1.0, -slope); });
            steps[i] = iteration == 0
                           ? Strip(downhill * first_step * (box.high[column] - box.low[column]))
                           : Strip(0.75 * downhill * steps[i].abs() + 0.25 * steps[i]);
            auto position = Strip::Map(&points(0, column));
            position = (position + steps[i]).max(box.low[column]).min(box.high[column]);
        }
    }
}

}  // namespace

PoleBarrier::PoleBarrier(const Domain& domain)
    : domain_(&domain), points_(repeat_point(domain.reference, kPoints)) {}

std::pair<Heights, double> PoleBarrier::heights(Kernel& kernel) const {
    Heights result;
    for (const Index first : {kStripRows, Index{0}}) {
        kernel.visit(points_, first);
        result.segment<kStripRows>(first) = kernel.denominator();
    }
    return {result / result[0], result[0]};
}

Heights PoleBarrier::residuals(Kernel& kernel) const {
    return barrier_terms(heights(kernel).first).first;
}

double PoleBarrier::worst_penalty(Kernel& kernel) const {
    if (!enabled()) {
        return 0.0;
    }
    const Heights squares = residuals(kernel).square();
    return squares.head<kStripRows>().maxCoeff() + squares.tail<kStripRows>().maxCoeff();
}

Matrix PoleBarrier::linearise(Kernel& kernel, const Slots& slots) const {
    const Index count = length(slots);
    Matrix jacobian(kPoints, count + 1);
    const auto [height, reference] = heights(kernel);
    for (const Index first : {Index{0}, kStripRows}) {
        kernel.visit(points_, first);
        const std::vector<Strip>& slopes = kernel.denominator_slopes();
        for (Index i = 0; i < count; ++i) {
            Strip::Map(&jacobian(first, i)) =
                slopes[slots[i].row] * Strip::Map(&points_(first, slots[i].column));
        }
    }
    const auto [value, slope] = barrier_terms(height);
    const Heights scale = slope / reference;
    for (Index i = 0; i < count; ++i) {
        auto column = Heights::Map(&jacobian(0, i));
        const double at_reference = column[0];
        column = scale * (column - height * at_reference);
    }
    jacobian.col(count) = -value;
    return jacobian;
}

bool PoleBarrier::find_minima(Kernel& kernel, Random& random) {
    const std::vector<Index> columns = kernel.denominator_inputs();
    if (columns.empty()) {
        return false;
    }
    const auto [height, reference] = heights(kernel);
    bool found = false;
    for (const Index first : {Index{0}, kStripRows}) {
        const Box& box = first == 0 ? domain_->box : domain_->margin;
        // Half of the descents start at random corners, and the others at watched points.
        Matrix starts = points_.middleRows(first, kStripRows);
        for (const Index column : columns) {
            std::uint64_t bits = random.next();
            for (Index lane = 0; lane < kStripRows; lane += 2, bits >>= 1U) {
                starts(lane, column) = (bits & 1U) != 0 ? box.high[column] : box.low[column];
            }
        }
        Index lowest = 0;
        const double watched = height.segment<kStripRows>(first).minCoeff(&lowest);
        starts.row(1) = points_.row(first + lowest);
        const Minimum low = descend(kernel, std::move(starts), box, columns, 1.0 / reference);
        if (low.height < std::min(watched - kLeastDrop * std::abs(watched), kHighestWatched)) {
            Index safest = 0;
            height.segment<kStripRows - 1>(first + 1).maxCoeff(&safest);
            points_.row(first + 1 + safest) = low.point;
            found = true;
        }
    }
    return found;
}

void PoleBarrier::watch(Kernel& kernel, const Array& point) {
    CFR_CHECK(enabled() && point.size() + 1 == points_.cols());
    Index safest = 0;
    heights(kernel).first.segment<kStripRows - 1>(1).maxCoeff(&safest);
    points_.row(1 + safest).head(point.size()) = point;
}

}  // namespace cfr
