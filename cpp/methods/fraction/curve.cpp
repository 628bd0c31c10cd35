#include "methods/fraction/curve.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace cfr {

FractionCurve::FractionCurve(const Fraction& fraction, std::vector<Slot> slots,
                             const Matrix& inputs)
    : inputs_(inputs),
      fraction_rows_(fraction.rows()),
      plain_(fraction.form.plain()),
      slots_(std::move(slots)),
      kernel_(fraction),
      ridge_(Vector::Zero(length(slots_))) {
    auto& entries = kernel_.entries();
    const auto precedes = [](const Kernel::Entry& entry, const Slot& slot) {
        return std::tie(entry.row, entry.column) < std::tie(slot.row, slot.column);
    };
    targets_.reserve(slots_.size());
    for (const Slot& slot : slots_) {
        targets_.push_back(
            fraction.active(slot.row, slot.column)
                ? &std::lower_bound(entries.begin(), entries.end(), slot, precedes)->value
                : nullptr);
    }
}

void FractionCurve::restrain(PoleBarrier& barrier, Random& random, Effort& effort, Vector ridge) {
    barrier_ = &barrier;
    random_ = &random;
    effort_ = &effort;
    ridge_ = std::move(ridge);
}

Vector FractionCurve::read(const Fraction& fraction) const {
    Vector parameters(slots_.size());
    std::transform(slots_.begin(), slots_.end(), parameters.begin(),
                   [&](const Slot& slot) { return fraction.coefficients(slot.row, slot.column); });
    return parameters;
}

void FractionCurve::write(const Vector& parameters, Fraction& fraction) const {
    for (Index i = 0; i < parameters.size(); ++i) {
        fraction.coefficients(slots_[i].row, slots_[i].column) = parameters[i];
    }
}

Kernel& FractionCurve::kernel(const Vector& parameters) {
    for (Index i = 0; i < parameters.size(); ++i) {
        if (targets_[i] != nullptr) {
            *targets_[i] = parameters[i];
        }
    }
    return kernel_;
}

void FractionCurve::predict(const Vector& parameters, Array& prediction) {
    kernel(parameters);
    prediction.resize(inputs_.rows());
    for (Index first = 0; first < prediction.size(); first += kStripRows) {
        kernel_.visit(inputs_, first);
        prediction.segment<kStripRows>(first) = kernel_.value();
    }
}

template <class Scalar>
void FractionCurve::fill_jacobian(const Vector& parameters, Index first, Index rows,
                                  const Array& scale, Columns<Scalar>& block) {
    kernel(parameters);
    const Index stride = inputs_.rows();
    const Index block_stride = block.rows();
    for (Index offset = 0; offset < rows; offset += kStripRows) {
        kernel_.visit(inputs_, first + offset);
        const Strip* slopes =
            kernel_.value_slopes(scale.segment<kStripRows>(first + offset)).data();
        const double* inputs = &inputs_(first + offset, 0);
        Scalar* out = &block(offset, 0);
        for (const Slot& slot : slots_) {
            const Strip column = slopes[slot.row] * Strip::Map(inputs + slot.column * stride);
            Eigen::Array<Scalar, kStripRows, 1>::Map(out) = column.cast<Scalar>();
            out += block_stride;
        }
    }
}

void FractionCurve::differentiate(const Vector& parameters, Index first, Index rows,
                                  const Array& scale, Columns<float>& block) {
    fill_jacobian(parameters, first, rows, scale, block);
}

void FractionCurve::differentiate(const Vector& parameters, Index first, Index rows,
                                  const Array& scale, Columns<double>& block) {
    fill_jacobian(parameters, first, rows, scale, block);
}

Matrix FractionCurve::promise(const Vector& parameters, const Array& residuals,
                              const Array& scale) {
    constexpr Index kBlockRows = 16 * kStripRows;
    kernel(parameters);
    const Index columns = inputs_.cols();
    Matrix gradient = Matrix::Zero(fraction_rows_, columns);
    Matrix gradients(kBlockRows, fraction_rows_);
    Vector curvature = Vector::Zero(fraction_rows_);
    for (Index first = 0; first < inputs_.rows(); first += kBlockRows) {
        const Index rows = std::min(kBlockRows, inputs_.rows() - first);
        for (Index offset = 0; offset < rows; offset += kStripRows) {
            kernel_.visit(inputs_, first + offset);
            const auto& slopes = kernel_.value_slopes(scale.segment<kStripRows>(first + offset));
            for (Index row = 0; row < fraction_rows_; ++row) {
                Strip::Map(&gradients(offset, row)) =
                    slopes[row] * residuals.segment<kStripRows>(first + offset);
                curvature[row] += slopes[row].square().sum();
            }
        }
        add_products<double>({gradients.data(), rows, fraction_rows_, kBlockRows},
                             {&inputs_(first, 0), rows, columns, inputs_.rows()}, gradient);
    }
    return gradient.array().square().colwise() / (curvature.array() + kTiny);
}

double FractionCurve::row_work() const {
    return (plain_ ? 0.04 : 0.15) * real(length(kernel_.entries()) + 4 * fraction_rows_ + 10);
}

double FractionCurve::penalty(const Vector& parameters) {
    const double penalty =
        has_barrier() ? barrier_->residuals(kernel(parameters)).square().sum() : 0.0;
    return penalty + ridge_.dot(parameters.cwiseAbs2());
}

void FractionCurve::add_penalty(const Vector& parameters, double strength, Matrix& equations) {
    const Index count = parameters.size();
    equations.diagonal().head(count) += strength * ridge_;
    equations.row(count).head(count) -= strength * ridge_.cwiseProduct(parameters);
    if (has_barrier()) {
        const Matrix rows = std::sqrt(strength) * barrier_->linearise(kernel(parameters), slots_);
        add_gram(rows, equations);
    }
}

bool FractionCurve::tighten(const Vector& trial) {
    if (!has_barrier()) {
        return false;
    }
    // A find_minima's trip, and the barrier's share of the step that led to it.
    effort_->spend(900.0 * row_work() + 250.0 * real(std::min(inputs_.cols(), length(slots_))));
    return barrier_->find_minima(kernel(trial), *random_);
}

}  // namespace cfr
