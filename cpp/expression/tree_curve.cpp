#include "expression/tree_curve.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace cfr {

TreeTable::TreeTable(const InputView& inputs, const RowList& rows, Array centre)
    : centre(std::move(centre)), full(round_up(length(rows), kStripRows), 2 * inputs.cols() + 1) {
    const Index count = inputs.cols();
    for (Index i = 0; i < full.rows(); ++i) {
        full.row(i).head(count) = inputs.row(rows[std::min(i, length(rows) - 1)]);
    }
    full.middleCols(count, count) =
        full.leftCols(count).rowwise() - this->centre.matrix().transpose();
    full.rightCols(1).setOnes();
    single = full.cast<float>();
}

TreeCurve::TreeCurve(const Expression& expression, const TreeTable& table,
                     const TreeCurveOptions& options)
    : table_(table),
      options_(options),
      program_(expression, table.inputs(), options.centred ? &table.centre : nullptr) {
    for (const Program::Instruction& instruction : program_.instructions) {
        const bool arithmetic =
            instruction.op == Op::Add || instruction.op == Op::Mul || instruction.op == Op::Square;
        row_work_ +=
            arithmetic ? 0.025 * instruction.count : (instruction.op == Op::Div ? 0.1 : 0.3);
    }
    row_work_ = 0.4 + row_work_ * (options.single ? 1.0 : 2.5);
}

template <class Scalar>
Machine<Scalar>& TreeCurve::machine(const Vector& parameters) {
    const auto ready = [&](auto& machine, const auto& table) -> Machine<Scalar>& {
        if (!machine) {
            machine.emplace(program_, table);
        }
        machine->load(parameters);
        return *machine;
    };
    if constexpr (std::is_same_v<Scalar, float>) {
        return ready(single_, table_.single);
    } else {
        return ready(full_, table_.full);
    }
}

template <class Scalar>
void TreeCurve::fill_values(const Vector& parameters, Array& prediction) {
    Machine<Scalar>& runner = machine<Scalar>(parameters);
    const Index total = table_.padded_rows();
    const double reciprocal = 1.0 / options_.unit;
    prediction.resize(total);
    for (Index first = 0; first < total; first += runner.kBlockRows) {
        const Index rows = std::min(runner.kBlockRows, total - first);
        const auto values =
            Eigen::Array<Scalar, Eigen::Dynamic, 1>::Map(runner.forward(first, rows), rows);
        prediction.segment(first, rows) =
            (values.template cast<double>() - options_.offset) * reciprocal;
    }
}

void TreeCurve::predict(const Vector& parameters, Array& prediction) {
    options_.single ? fill_values<float>(parameters, prediction)
                    : fill_values<double>(parameters, prediction);
}

template <class Scalar>
void TreeCurve::fill_jacobian(const Vector& parameters, Index first, Index rows, const Array& scale,
                              Columns<Scalar>& block) {
    Machine<Scalar>& runner = machine<Scalar>(parameters);
    Eigen::Array<double, Machine<Scalar>::kBlockRows, 1> scaled;
    for (Index done = 0; done < rows; done += runner.kBlockRows) {
        const Index count = std::min(runner.kBlockRows, rows - done);
        scaled.head(count) = scale.segment(first + done, count) * (1.0 / options_.unit);
        runner.forward(first + done, count);
        runner.backward(scaled.data(), block.data() + done, block.rows());
    }
}

void TreeCurve::differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                              Columns<float>& block) {
    fill_jacobian(parameters, first, rows, scale, block);
}

void TreeCurve::differentiate(const Vector& parameters, Index first, Index rows, const Array& scale,
                              Columns<double>& block) {
    fill_jacobian(parameters, first, rows, scale, block);
}

}  // namespace cfr
