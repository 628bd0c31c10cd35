#pragma once

// The kernel gives a fraction's values and derivatives.

#include "fraction/fraction.hpp"

namespace cfr {

using Strip = Eigen::Array<double, kStripRows, 1>;

/// Evaluates a fraction on a strip of points at a time, by its continuants:
/// Q[d+1] = 1, Q[d] = g[d], Q[k] = g[k]·Q[k+1] + h[k]·Q[k+2]. The value is Q[0]/Q[1], which takes
/// one division at any depth and stays accurate where a tail passes through 0.
class Kernel {
public:
    struct Entry {
        Index row;
        Index column;
        double value;
    };

    explicit Kernel(const Fraction& fraction);

    /// The active coefficients, row by row. Their values may be changed.
    [[nodiscard]] std::vector<Entry>& entries() { return entries_; }
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    /// The inputs that the denominator depends on.
    [[nodiscard]] std::vector<Index> denominator_inputs() const;

    /// Moves to the strip of `points` that starts at row `first`.
    void visit(const Matrix& points, Index first);

    [[nodiscard]] Strip value() const { return continuants_[0] / continuants_[1]; }
    [[nodiscard]] const Strip& denominator() const { return continuants_[1]; }

    [[nodiscard]] const Strip& continuant(Index level) const { return continuants_[level]; }

    /// The derivative of `scale` times the value by each row's linear function.
    /// Rounding counts as the identity.
    const std::vector<Strip>& value_slopes(const Strip& scale);

    /// The same for the denominator.
    const std::vector<Strip>& denominator_slopes();

private:
    void shape_terms();
    void chain_to_rows();

    Form form_;
    double log_base_;
    Index depth_;
    Index inputs_;
    std::vector<Entry> entries_;
    std::vector<Index> row_ends_;
    std::vector<Strip> terms_;
    std::vector<Strip> powers_;
    std::vector<Strip> continuants_;
    std::vector<Strip> slopes_;
};

/// A strip or more of copies of one point, as `Kernel::visit` takes them.
Matrix repeat_point(const Array& point, Index count = kStripRows);

}  // namespace cfr
