#pragma once

// A function of a product bends the plane of the logarithms along that product's exponents. A
// quadratic through the logarithms shows them (Li's principal Hessian directions).

#include "methods/portfolio/log_table.hpp"

namespace cfr {

class Bends {
public:
    explicit Bends(const LogTable& table);

    /// Whole exponents along which the target bends, or all 0. Each call draws one such product.
    Array exponents(Random& random) const;

    /// The target is farthest from the quadratic there, as it is beside a zero or a pole.
    Index oddest_row = 0;

private:
    Matrix hessian_;
    Array variances_;
};

}  // namespace cfr
