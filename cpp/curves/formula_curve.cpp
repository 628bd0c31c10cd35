#include "curves/formula_curve.hpp"

#include "eval/interpreter.hpp"
#include "linalg/qr.hpp"

namespace cfr {

FormulaCurve::FormulaCurve(Formula formula, const InputView& inputs, const Loss& loss, Box bounds)
    : formula_(std::move(formula)),
      inputs_(inputs),
      loss_(loss),
      bounds_(std::move(bounds)),
      jacobian_(formula_, inputs) {}

void FormulaCurve::solve_for(const std::vector<Index>& linear) {
    linear_ = linear;
    if (!linear.empty()) {
        terms_.emplace(linear_formula_.emplace(formula_.restricted(linear)), inputs_);
        raw_target_ = loss_.response().target * loss_.target_scale();
        raw_weight_ = loss_.response().root_weight / loss_.target_scale();
    }
}

void FormulaCurve::predict(const Vector& parameters, Array& prediction) {
    formula_.assign(parameters);
    prediction.resize(loss_.response().target.size());
    prediction.tail(prediction.size() - inputs_.rows()).setZero();
    evaluate(formula_.expression, inputs_, prediction.data());
    prediction *= 1.0 / loss_.target_scale();
}

void FormulaCurve::project(Vector& parameters, Array& prediction) {
    if (!linear_.empty()) {
        // From 0, since a step from values that are far off would lose its digits.
        const Index count = length(linear_);
        parameters(linear_).setZero();
        formula_.assign(parameters);
        linear_formula_->expression = formula_.expression;
        Matrix r_factor = Matrix::Zero(count + 1, count + 1);
        qr_update_with_table(r_factor, *terms_, {raw_target_.data(), inputs_.rows()},
                             {raw_weight_.data(), inputs_.rows()});
        parameters(linear_) = PivotedQr(r_factor).solution();
        parameters = bounds_.nearest(parameters);
    }
    predict(parameters, prediction);
}

void FormulaCurve::release(Vector& damping) const { damping(linear_).setZero(); }

void FormulaCurve::differentiate(const Vector& parameters, Index first, Index rows,
                                 const Array& scale, Columns<double>& block) {
    formula_.assign(parameters);
    scale_ = scale.segment(first, rows) * (1.0 / loss_.target_scale());
    jacobian_.forward(first, rows);
    jacobian_.backward(scale_.data(), block);
}

void FormulaCurve::differentiate(const Vector& parameters, Index first, Index rows,
                                 const Array& scale, Columns<float>& block) {
    Matrix wide(rows, parameters.size());
    differentiate(parameters, first, rows, scale, wide);
    block.topLeftCorner(rows, wide.cols()) = wide.cast<float>();
}

}  // namespace cfr
