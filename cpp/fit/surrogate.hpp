#pragma once

#include "fit/objective.hpp"

namespace cfr {

/// A sum of squares that stands in for an objective near a given fit, so that least-squares methods
/// serve every objective. It reweights the rows, and rounds off kinks.
class Surrogate {
public:
    /// A kink is rounded off over `softness` times the typical error.
    Surrogate(const Objective& objective, double softness);

    [[nodiscard]] const Objective& objective() const { return objective_; }

    /// The first prediction sets the typical error. Residuals stay of about the errors' size.
    void residuals(const Array& prediction, Array& residuals);

    /// The residuals' derivatives by the errors.
    const Array& slopes(const Array& prediction);

    /// What reshaping adds to the cost of a row.
    [[nodiscard]] double row_work() const {
        return reshapes() ? std::min(objective_.row_work(), 40.0) : 0.0;
    }

private:
    [[nodiscard]] bool reshapes() const;
    void reshape(const Array& prediction, Array& residuals, Array* slopes);
    [[nodiscard]] Array custom_residuals(const Array& prediction) const;
    void normalise(Array& residuals, Array* slopes);

    const Objective& objective_;
    double softness_;
    double typical_ = 0.0;
    double normaliser_ = 0.0;
    Array slopes_;
};

}  // namespace cfr
