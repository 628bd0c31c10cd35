#pragma once

// A coupling says how a team's outputs, rows × members, are scored together.

#include "trees/subsearch.hpp"

namespace cfr {

class Coupling {
public:
    virtual ~Coupling() = default;

    /// The mean error per row.
    virtual double error(const Matrix& outputs, Effort& effort) = 0;

    /// Poses a regression problem for one member, with the others as they are.
    virtual PartialResponse response(const Matrix& outputs, Index member, Effort& effort) = 0;

    /// The least error that there can be, as far as is known.
    [[nodiscard]] virtual double least_error() const { return 0.0; }

    virtual void persist(Archive& /*archive*/) {}
};

/// On each row, target = mixing · outputs, and the error is the sum of the absolute differences.
class Mixing : public Coupling {
public:
    /// `matrices` holds one row-major matrix that is `shared` by all rows, or one for each. It and
    /// the target must outlive this.
    Mixing(const InputView& target, const double* matrices, bool shared, Index members);

    double error(const Matrix& outputs, Effort& effort) override;
    PartialResponse response(const Matrix& outputs, Index member, Effort& effort) override;

private:
    using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

    [[nodiscard]] Eigen::Map<const RowMajor> matrix(Index row) const;
    [[nodiscard]] Matrix residuals(const Matrix& outputs, Effort& effort) const;

    InputView target_;
    const double* matrices_;
    bool shared_;
    Index members_;
    /// Each member has a column for each matrix, which reads its error off the residuals.
    std::vector<Matrix> estimators_;
    Matrix weights_;
};

/// A user's function gives each row's error from all outputs.
class ErrorFunction : public Coupling {
public:
    using Function = std::function<Array(const Matrix&)>;

    ErrorFunction(Function function, Index rows, Index members);

    double error(const Matrix& outputs, Effort& effort) override;

    /// A row's error depends on that row alone, so one call tries a value for every row at once.
    PartialResponse response(const Matrix& outputs, Index member, Effort& effort) override;
    [[nodiscard]] double least_error() const override { return std::min(0.0, lowest_.mean()); }
    void persist(Archive& archive) override {
        archive.same_size(lowest_);
        archive.same_size(reach_);
    }

private:
    Array call(const Matrix& outputs, Effort& effort);

    Function function_;
    Array lowest_;  ///< Of each row, in any call
    Array reach_;   ///< How far each member's last response lay
};

}  // namespace cfr
