#include "fraction/kernel.hpp"

namespace cfr {

Kernel::Kernel(const Fraction& fraction)
    : form_(fraction.form),
      log_base_(form_.logarithmic() ? std::log(form_.base) : 0.0),
      depth_(fraction.depth()),
      inputs_(fraction.inputs()),
      terms_(fraction.rows()),
      powers_(form_.logarithmic() ? fraction.terms() : 0),
      continuants_(depth_ + 2, Strip::Ones()),
      slopes_(fraction.rows()) {
    entries_.reserve(fraction.active.count());
    for (Index row = 0; row < fraction.rows(); ++row) {
        for (Index column = 0; column <= fraction.inputs(); ++column) {
            if (fraction.active(row, column)) {
                entries_.push_back({row, column, fraction.coefficients(row, column)});
            }
        }
        row_ends_.push_back(length(entries_));
    }
}

std::vector<Index> Kernel::denominator_inputs() const {
    std::vector<Index> columns;
    for (const Entry& entry : entries_) {
        if (entry.row >= 2 * form_.rows_per_term() && entry.column < inputs_) {
            columns.push_back(entry.column);
        }
    }
    std::sort(columns.begin(), columns.end());
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    return columns;
}

void Kernel::visit(const Matrix& points, Index first) {
    const double* top = &points(first, 0);
    const Index stride = points.rows();
    const Entry* entry = entries_.data();
    Strip* term = terms_.data();
    for (const Index row_end : row_ends_) {
        Strip sum = Strip::Zero();
        for (const Entry* end = entries_.data() + row_end; entry != end; ++entry) {
            sum += entry->value * Strip::Map(top + entry->column * stride);
        }
        *term++ = sum;
    }
    if (!form_.plain()) {
        shape_terms();
    }
    Strip below = Strip::Ones();
    Strip current = terms_[2 * depth_];
    continuants_[depth_] = current;
    for (Index k = depth_ - 1; k >= 0; --k) {
        const Strip above = terms_[2 * k] * current + terms_[2 * k + 1] * below;
        continuants_[k] = above;
        below = current;
        current = above;
    }
}

void Kernel::shape_terms() {
    for (Index row = 0; form_.rounding != Rounding::Off && row < length(terms_); ++row) {
        terms_[row] =
            terms_[row].unaryExpr([&](double value) { return form_.rounded(row, value); });
    }
    for (std::size_t term = 0; term < powers_.size(); ++term) {
        powers_[term] = (log_base_ * terms_[2 * term + 1]).exp();
        terms_[term] = terms_[2 * term] * powers_[term];
    }
}

void Kernel::chain_to_rows() {
    for (std::size_t term = powers_.size(); term-- > 0;) {
        slopes_[2 * term + 1] = log_base_ * slopes_[term] * terms_[term];
        slopes_[2 * term] = slopes_[term] * powers_[term];
    }
}

const std::vector<Strip>& Kernel::value_slopes(const Strip& scale) {
    // With p[k] = (-h[0])·...·(-h[k-1]): df/dg[k] = p[k]·(Q[k+1]/Q[1])², and
    // df/dh[k] = p[k]·Q[k+1]·Q[k+2]/Q[1]².
    Strip product = scale / continuants_[1].square();
    for (Index k = 0; k < depth_; ++k) {
        const Strip shared = product * continuants_[k + 1];
        slopes_[2 * k] = shared * continuants_[k + 1];
        slopes_[2 * k + 1] = shared * continuants_[k + 2];
        product *= -terms_[2 * k + 1];
    }
    slopes_[2 * depth_] = product;
    chain_to_rows();
    return slopes_;
}

const std::vector<Strip>& Kernel::denominator_slopes() {
    // A[k], the continuant of levels 1..k, gives dQ[1]/dg[k] = A[k-1]·Q[k+1] and
    // dQ[1]/dh[k] = A[k-1]·Q[k+2].
    Strip before = Strip::Ones();
    Strip head = Strip::Zero();
    for (Index k = 0; k < depth_; ++k) {
        slopes_[2 * k] = head * continuants_[k + 1];
        slopes_[2 * k + 1] = head * continuants_[k + 2];
        const Strip next = terms_[2 * k] * head + before;
        before = terms_[2 * k + 1] * head;
        head = next;
    }
    slopes_[2 * depth_] = head;
    chain_to_rows();
    return slopes_;
}

Matrix repeat_point(const Array& point, Index count) {
    Matrix points = Matrix::Ones(count, point.size() + 1);
    points.leftCols(point.size()).rowwise() = point.matrix().transpose();
    return points;
}

}  // namespace cfr
