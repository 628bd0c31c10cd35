#include "linalg/stepwise.hpp"

namespace cfr {
namespace {

// A column with less than this share outside the span of the included ones adds nothing.
constexpr double kIndependence = 1e-13;

}  // namespace

Stepwise::Stepwise(const Matrix& equations, const Vector& parameters, Index included)
    : count_(parameters.size()),
      table_(equations.selfadjointView<Eigen::Lower>()),
      diagonal_(table_.diagonal()),
      included_(count_) {
    // From the step to the parameters themselves, so that excluding one sets it to 0.
    for (Index i = 0; i < count_; ++i) {
        table_(count_, i) += table_.col(i).head(count_).dot(parameters);
    }
    for (Index i = 0; i < included; ++i) {
        toggle(i);
    }
}

double Stepwise::delta_rss(Index i) const {
    if (!included_[i] && !(table_(i, i) > kIndependence * diagonal_[i])) {
        return 0.0;
    }
    return square(table_(count_, i)) / std::abs(table_(i, i));
}

void Stepwise::toggle(Index i) {
    const double pivot = 1.0 / table_(i, i);
    const double direction = included_[i] ? -1.0 : 1.0;
    const Vector column = table_.col(i);
    for (Index j = 0; j < count_; ++j) {
        table_.col(j) -= (pivot * column[j]) * column;
        table_(i, j) = direction * pivot * column[j];
    }
    table_.col(i) = (direction * pivot) * column;
    table_(i, i) = -pivot;
    included_[i] = !included_[i];
}

Vector Stepwise::solution() const {
    Vector values(count_);
    for (Index i = 0; i < count_; ++i) {
        values[i] = included_[i] ? table_(count_, i) : 0.0;
    }
    return values;
}

}  // namespace cfr
