#include "methods/fraction/curve.hpp"

namespace cfr {

FractionCurve::FractionCurve(const Fraction& fraction, Slots slots, const Matrix& inputs)
    : inputs_(inputs),
      fraction_rows_(fraction.rows()),
      plain_(fraction.form.plain()),
      slots_(std::move(slots)),
      kernel_(fraction) {
    CFR_CHECK(inputs.rows() % kStripRows == 0 && inputs.cols() == fraction.inputs() + 1);
    auto& entries = kernel_.entries();
    const auto precedes = [](const Kernel::Entry& entry, const Slot& slot) {
        return std::pair(entry.row, entry.column) < std::pair(slot.row, slot.column);
    };
    targets_.reserve(slots_.size());
    for (const Slot& slot : slots_) {
        const auto entry = std::lower_bound(entries.begin(), entries.end(), slot, precedes);
        targets_.push_back(fraction.active(slot.row, slot.column) ? &entry->value : nullptr);
    }
}

void FractionCurve::restrain(PoleBarrier& barrier, const Context& context, Vector ridge) {
    barrier_ = barrier.enabled() ? &barrier : nullptr;
    context_ = &context;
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
    CFR_DCHECK(parameters.size() <= length(slots_));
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

Matrix FractionCurve::gains(const Vector& parameters, const Array& residuals, const Array& scale) {
    CFR_CHECK(residuals.size() == inputs_.rows() && scale.size() == inputs_.rows());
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
    const double ridge = ridge_.dot(parameters.cwiseAbs2());
    return barrier_ ? barrier_->residuals(kernel(parameters)).square().sum() + ridge : ridge;
}

void FractionCurve::add_penalty(const Vector& parameters, double strength, Matrix& equations) {
    const Index count = parameters.size();
    equations.diagonal().head(count) += strength * ridge_;
    equations.row(count).head(count) -= strength * ridge_.cwiseProduct(parameters);
    if (barrier_ != nullptr) {
        const Matrix rows = std::sqrt(strength) * barrier_->linearise(kernel(parameters), slots_);
        add_gram(rows, equations);
    }
}

bool FractionCurve::tighten(const Vector& trial) {
    if (barrier_ == nullptr) {
        return false;
    }
    // The work is that of finding the minima, and the barrier's share of the step before.
    const Index columns = std::min(inputs_.cols(), length(slots_));
    context_->effort.spend(900.0 * row_work() + 250.0 * real(columns));
    return barrier_->find_minima(kernel(trial), context_->random);
}

}  // namespace cfr
