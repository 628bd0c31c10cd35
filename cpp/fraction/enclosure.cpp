#include "fraction/enclosure.hpp"

namespace cfr {

struct Enclosure::Ray {
    double top;
    double bottom;

    static Ray unit(double top, double bottom) {
        const double size = std::abs(top) + std::abs(bottom);
        return {top / size, bottom / size};
    }
};

namespace {

// Every bound is widened by this share of the numbers that went into it, which far exceeds their
// rounding errors.
constexpr double kSlack = 1e-10;

Range around(double first, double second, double reach) {
    const double spread = reach + kSlack * (reach + std::abs(first) + std::abs(second));
    return {first + second - spread, first + second + spread};
}

}  // namespace

Enclosure::Enclosure(const Fraction& fraction, const std::vector<Index>& inputs, Index firm_from)
    : form_(fraction.form),
      depth_(fraction.depth()),
      firm_from_(firm_from),
      slopes_(fraction.coefficients(Eigen::placeholders::all, inputs).transpose()),
      constants_(fraction.coefficients.rightCols(1)),
      centres_(fraction.rows()) {}

bool Enclosure::keeps_sign(const double* middle, const double* radius, double sign) {
    radius_ = Vector::Map(radius, slopes_.rows());
    centres_ = constants_ + slopes_.transpose().lazyProduct(Vector::Map(middle, slopes_.rows()));
    Ray first{1.0, 0.0};
    Ray second = first;
    for (Index level = depth_; level >= 1; --level) {
        const Range a = image(level, first);
        const Range b = image(level, second);
        const bool positive = a.low > 0.0 && b.low > 0.0;
        const bool negative = a.high < 0.0 && b.high < 0.0;
        if (level == 1) {
            return sign > 0.0 ? positive : negative;
        }
        if (level >= firm_from_ && !positive && !negative) {
            return false;
        }
        // The new cone is that of the rays (a, first.top) and (b, second.top).
        const double size_a = std::abs(first.top);
        const double size_b = std::abs(second.top);
        if (first.top * second.top > 0.0) {
            const double side = std::copysign(1.0, first.top);
            first = Ray::unit(std::min(a.low / size_a, b.low / size_b), side);
            second = Ray::unit(std::max(a.high / size_a, b.high / size_b), side);
        } else if (a.low * size_b + b.low * size_a > 0.0) {
            first = Ray::unit(a.low, first.top);
            second = Ray::unit(b.low, second.top);
        } else if (a.high * size_b + b.high * size_a < 0.0) {
            first = Ray::unit(a.high, first.top);
            second = Ray::unit(b.high, second.top);
        } else {
            return false;  // The rays surround the origin: both continuants may be 0 at once.
        }
    }
    return true;
}

Range Enclosure::image(Index level, const Ray& ray) const {
    const Index g = 2 * level;
    const Index h = std::min(g + 1, 2 * depth_);  // The last level has no h, and its bottom is 0.
    if (form_.plain()) {
        return around(
            ray.top * centres_[g], ray.bottom * centres_[h],
            (ray.top * slopes_.col(g) + ray.bottom * slopes_.col(h)).cwiseAbs().dot(radius_));
    }
    const Range head = term(g);
    const Range numerator = term(h);
    return around(0.5 * ray.top * (head.low + head.high),
                  0.5 * ray.bottom * (numerator.low + numerator.high),
                  0.5 * (std::abs(ray.top) * (head.high - head.low) +
                         std::abs(ray.bottom) * (numerator.high - numerator.low)));
}

Range Enclosure::term(Index index) const {
    if (!form_.logarithmic()) {
        return linear(index);
    }
    const Range factor = linear(2 * index);
    const Range exponent = linear(2 * index + 1);
    const double one = std::pow(form_.base, exponent.low);
    const double other = std::pow(form_.base, exponent.high);
    return {std::min(factor.low * one, factor.low * other),
            std::max(factor.high * one, factor.high * other)};
}

Range Enclosure::linear(Index row) const {
    const double reach = slopes_.col(row).cwiseAbs().dot(radius_);
    // A constant is exact, and widening it could carry it over a step of the rounding.
    const Range plain =
        reach > 0.0 ? around(centres_[row], 0.0, reach) : Range{centres_[row], centres_[row]};
    return {form_.rounded(row, plain.low), form_.rounded(row, plain.high)};
}

}  // namespace cfr
