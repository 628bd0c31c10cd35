#include "curves/tree_curve.hpp"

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
        row_work_ += describe(instruction.op).work * instruction.count;
    }
    row_work_ = 0.4 + row_work_ * (options.single ? 1.0 : 5.0);

    const Program::Instruction& outermost = program_.instructions.back();
    for (Index i = outermost.first; options.projection != nullptr && outermost.op == Op::Add &&
                                    i < outermost.first + outermost.count;
         ++i) {
        if (program_.operands[i].parameter >= 0) {
            linear_.push_back(i);
            row_work_ += 0.15;
        }
    }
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
void TreeCurve::fill_terms(const Vector& parameters) {
    Machine<Scalar>& runner = machine<Scalar>(parameters);
    const Index total = table_.padded_rows();
    terms_.resize(total, length(linear_) + 1);
    for (Index first = 0; first < total; first += runner.kBlockRows) {
        const Index rows = std::min(runner.kBlockRows, total - first);
        const auto column = [&](const Scalar* values) {
            return Eigen::Matrix<Scalar, Eigen::Dynamic, 1>::Map(values, rows)
                .template cast<double>();
        };
        terms_.col(length(linear_)).segment(first, rows) = column(runner.forward(first, rows));
        for (Index i = 0; i < length(linear_); ++i) {
            terms_.col(i).segment(first, rows) = column(runner.source(linear_[i]));
        }
    }
}

void TreeCurve::project(Vector& parameters, Array& prediction) {
    if (linear_.empty()) {
        predict(parameters, prediction);
        return;
    }
    const Index count = length(linear_);
    for (const Index operand : linear_) {
        parameters[program_.operands[operand].parameter] = 0.0;
    }
    options_.single ? fill_terms<float>(parameters) : fill_terms<double>(parameters);
    const Array& root_weight = options_.projection->response().root_weight;
    prediction = (terms_.col(count).array() - options_.offset) / options_.unit;
    weighted_ = terms_.array().colwise() * root_weight;
    weighted_.col(count) = (options_.projection->response().target - prediction) * root_weight;
    Matrix equations = Matrix::Zero(count + 1, count + 1);
    add_gram(weighted_, equations);
    if (!cholesky_.factor(equations, 1e-13 * equations.diagonal().head(count).array() + kTiny)) {
        prediction.setConstant(kInfinity);
        return;
    }
    const Vector weights = cholesky_.solve(equations.row(count).head(count));
    for (Index i = 0; i < count; ++i) {
        const Program::Operand& operand = program_.operands[linear_[i]];
        parameters[operand.parameter] = weights[i] * options_.unit / operand.factor;
        prediction += weights[i] * terms_.col(i).array();
    }
}

void TreeCurve::release(Vector& damping) const {
    for (const Index operand : linear_) {
        damping[program_.operands[operand].parameter] *= 1e-3;
    }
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
    if (!options_.single) {
        fill_jacobian(parameters, first, rows, scale, block);
        return;
    }
    // It is the Gram matrix that squares the condition, and so needs the digits.
    narrow_.resize(block.rows(), parameters.size());
    fill_jacobian(parameters, first, rows, scale, narrow_);
    block.topLeftCorner(rows, parameters.size()) = narrow_.topRows(rows).cast<double>();
}

}  // namespace cfr
