#pragma once

// The enclosure is the interval arithmetic of fractions.

#include "fraction/fraction.hpp"

namespace cfr {

struct Range {
    double low;
    double high;
};

/// Bounds a fraction's denominator over a box, from the bottom level up.
///
/// A tail is held as the direction of the pair (Q[k], Q[k+1]), so it may pass through 0 and
/// infinity. Each level maps a cone of directions into a cone. Its terms are linear in the inputs,
/// which makes each single step exact; only the ties between levels are lost.
class Enclosure {
public:
    /// `inputs` are those that the denominator uses. The tails from `firm_from` down must not be 0.
    Enclosure(const Fraction& fraction, const std::vector<Index>& inputs, Index firm_from);

    /// True only if the denominator has this sign all over the box, which is given on `inputs`.
    bool keeps_sign(const double* middle, const double* radius, double sign);

private:
    struct Ray;

    /// The range of g·top + h·bottom at a level.
    [[nodiscard]] Range image(Index level, const Ray& ray) const;
    [[nodiscard]] Range term(Index index) const;
    [[nodiscard]] Range linear(Index row) const;

    Form form_;
    Index depth_;
    Index firm_from_;
    Matrix slopes_;  ///< A column for each row of the fraction
    Vector constants_;
    Vector centres_;
    Vector radius_;
};

}  // namespace cfr
