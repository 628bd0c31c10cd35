#include "eval/jacobian.hpp"

#include "linalg/qr.hpp"

namespace cfr {
namespace {

using Strip = Eigen::Array<double, kStripRows, 1>;

EIGEN_ALWAYS_INLINE Strip strip_of(const RowValues& values, Index first) {
    return values.rows != nullptr ? Strip(Strip::Map(values.rows + first))
                                  : Strip(Strip::Constant(values.constant));
}

}  // namespace

Jacobian::Jacobian(const Formula& formula, const InputView& inputs)
    : formula_(formula),
      inputs_(inputs),
      values_(formula.expression.size()),
      has_parameters_(values_.size()),
      scratch_(std::min(kBlockRows, round_up(inputs.rows(), kStripRows)), 2 * length(values_)) {
    formula.expression.require_columns(inputs.cols());
    for (Index i = 0; i < length(values_); ++i) {
        has_parameters_[i] =
            arity(formula.expression.nodes[i].op) == 0
                ? formula.parameter_at[i] != Formula::kNoParameter
                : has_parameters_[formula.first_of(i)] || has_parameters_[Formula::last_of(i)];
    }
}

void Jacobian::forward(Index first, Index padded_rows) {
    rows_ = padded_rows;
    const Index rows = std::min(padded_rows, inputs_.rows() - first);
    for (Index i = 0; i < length(values_); ++i) {
        const Node& node = formula_.expression.nodes[i];
        auto out = scratch_.col(i);
        if (node.op == Op::Constant) {
            values_[i] = {nullptr, node.value};
        } else if (node.op == Op::Variable) {
            out.head(rows) = inputs_.col(node.input).segment(first, rows);
            out.segment(rows, padded_rows - rows).setConstant(out[rows - 1]);
            values_[i] = {out.data()};
        } else {
            const RowValues second = arity(node.op) == 2 ? values_[i - 1] : RowValues{};
            values_[i] =
                apply_to_rows(node.op, values_[formula_.first_of(i)], second, out.data(), rows_);
        }
    }
}

void Jacobian::backward(const double* scale, Matrix& block) {
    block.topLeftCorner(rows_, formula_.parameters()).setZero();
    std::copy_n(scale, rows_, adjoint(length(values_) - 1));
    for (Index i = length(values_) - 1; i >= 0; --i) {
        const int operands = arity(formula_.expression.nodes[i].op);
        if (const Index parameter = formula_.parameter_at[i]; parameter != Formula::kNoParameter) {
            const double* part = adjoint(i);
            double* column = &block(0, parameter);
            for (Index k = 0, rows = rows_; k < rows; ++k) {
                // What is left of parts that cancel is noise, and would pass for an effect.
                const double sum = column[k] + (std::abs(part[k]) < kInfinity ? part[k] : 0.0);
                column[k] = std::abs(sum) > 1e-15 * std::abs(column[k]) ? sum : 0.0;
            }
        }
        if (operands >= 1) {
            pass_down(i, formula_.first_of(i));
        }
        if (operands == 2) {
            pass_down(i, Formula::last_of(i));
        }
    }
}

void Jacobian::pass_down(Index node, Index operand) {
    if (!has_parameters_[operand]) {
        return;
    }
    with_rule(formula_.expression.nodes[node].op,
              [from = adjoint(node), to = adjoint(operand), rows = rows_, v = values_[node],
               a = values_[formula_.first_of(node)], b = values_[Formula::last_of(node)],
               is_first = operand == formula_.first_of(node)](auto rule) {
                  for (Index k = 0; k < rows; k += kStripRows) {
                      const Strip above = Strip::Map(from + k);
                      const Strip x = strip_of(a, k);
                      const Strip y = strip_of(b, k);
                      Strip::Map(to + k) =
                          rule.kArity == 1 || is_first
                              ? rule.template chain<true>(above, x, y, strip_of(v, k))
                              : rule.template chain<false>(above, x, y, strip_of(v, k));
                  }
              });
}

void qr_update_with_table(Matrix& r_factor, Jacobian& jacobian, const ArrayView& target,
                          const ArrayView& scale) {
    const Index most = std::min(Jacobian::kBlockRows, round_up(target.size(), kStripRows));
    Matrix block(most, r_factor.cols());
    Array scales = Array::Zero(most);
    for (Index first = 0; first < target.size(); first += most) {
        const Index rows = std::min(most, target.size() - first);
        scales.head(rows) = scale.segment(first, rows);
        jacobian.forward(first, round_up(rows, kStripRows));
        jacobian.backward(scales.data(), block);
        for (Index i = 0; i < rows; ++i) {
            block(i, block.cols() - 1) = scales[i] * (target[first + i] - jacobian.value(i));
        }
        qr_update(r_factor, block, rows);
    }
}

Matrix jacobian_of(const Formula& formula, const InputView& inputs) {
    Jacobian jacobian(formula, inputs);
    Matrix whole(inputs.rows(), formula.parameters());
    Matrix block(Jacobian::kBlockRows, formula.parameters());
    const Array ones = Array::Ones(Jacobian::kBlockRows);
    for (Index first = 0; first < inputs.rows(); first += Jacobian::kBlockRows) {
        const Index rows = std::min(Jacobian::kBlockRows, inputs.rows() - first);
        jacobian.forward(first, round_up(rows, kStripRows));
        jacobian.backward(ones.data(), block);
        whole.middleRows(first, rows) = block.topRows(rows);
    }
    return whole;
}

}  // namespace cfr
