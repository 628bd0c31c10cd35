#pragma once

// This curve fits the trees of a search, with the SIMD machine's values.

#include <optional>

#include "eval/machine.hpp"
#include "fit/curve.hpp"
#include "loss/loss.hpp"

namespace cfr {

/// Rows of raw inputs as a machine reads them, in both precisions. Padding repeats the last row.
struct TreeTable {
    TreeTable(const InputView& inputs, const RowList& rows, Array centre);

    Array centre;
    Columns<double> full;
    Columns<float> single;

    [[nodiscard]] Index inputs() const { return centre.size(); }
    [[nodiscard]] Index padded_rows() const { return full.rows(); }
};

struct TreeCurveOptions {
    bool single = false;  ///< Evaluate in single precision
    /// Inputs are centred, as in `Program`. If not, the parameters are the tree's own constants.
    bool centred = true;
    double offset = 0.0;  ///< A prediction is (value - offset) / unit.
    double unit = 1.0;
    /// If set, `project` fits the outermost sum's weights to this loss's working response.
    const Loss* projection = nullptr;
};

/// An expression on some rows, as a function of its constants.
class TreeCurve : public Curve {
public:
    TreeCurve(const Expression& expression, const TreeTable& table,
              const TreeCurveOptions& options);

    [[nodiscard]] const Program& program() const { return program_; }

    /// Goes on with another expression. For a curve without projection.
    void assign(const Expression& expression) { program_.assign(expression); }

    void predict(const Vector& parameters, Array& prediction) override;
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<float>& block) override;
    void differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<double>& block) override;
    void project(Vector& parameters, Array& prediction) override;
    void release(Vector& damping) const override;
    [[nodiscard]] double row_work() const override { return row_work_; }
    [[nodiscard]] bool allows_single_precision() const override { return options_.single; }

    void widen() override { options_.single = false; }

private:
    template <class Scalar>
    Machine<Scalar>& machine(const Vector& parameters);
    template <class Scalar>
    void fill_values(const Vector& parameters, Array& prediction);
    template <class Scalar>
    void fill_terms(const Vector& parameters);
    template <class Scalar>
    void fill_jacobian(const Vector& parameters, Index first, Index rows, const Array& scale,
                       Columns<Scalar>& block);

    const TreeTable& table_;
    TreeCurveOptions options_;
    Program program_;
    double row_work_ = 0.0;
    std::vector<Index> linear_;  ///< The operands of the outermost sum that `project` weighs
    Matrix terms_;               ///< Their values, and last what the sum has besides
    Matrix weighted_;
    Columns<float> narrow_;
    Cholesky cholesky_;
    std::optional<Machine<float>> single_;
    std::optional<Machine<double>> full_;
};

}  // namespace cfr
