#pragma once

#include <functional>
#include <vector>

#include "trees/subsearch.hpp"

namespace cfr {

/// How a team's outputs, rows x members, are scored together.
class Coupling {
public:
    Coupling() = default;
    Coupling(const Coupling&) = delete;
    Coupling& operator=(const Coupling&) = delete;
    virtual ~Coupling() = default;

    /// The mean error per row.
    virtual double error(const Matrix& outputs, Effort& effort) = 0;

    /// A regression problem for one member, with the others as they are.
    virtual PartialResponse response(const Matrix& outputs, Index member, Effort& effort) = 0;

    /// The least error that there can be, as far as is known.
    [[nodiscard]] virtual double least_error() const { return 0.0; }

    virtual void persist(Archive& /*archive*/) {}
};

/// target = mixing · outputs on each row. A row's error is the sum of the absolute differences.
class Mixing : public Coupling {
public:
    /// `matrices` holds one row-major matrix for all rows, or one for each. Both must outlive this.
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
    std::vector<Matrix>
        readers_;  ///< For each member, a column per matrix that reads its error off the residuals
    Matrix weights_;
};

/// A user's function from all outputs to each row's error.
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
