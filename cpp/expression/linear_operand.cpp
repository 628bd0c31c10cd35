#include "expression/linear_operand.hpp"

#include "expression/normal_form.hpp"

namespace cfr {
namespace {

constexpr double kHighestHarmonic = 8.0;
constexpr double kMostDrift = 1.0;  // In radians

}  // namespace

std::vector<LinearOperand> linear_operands(const Expression& expression, Shape shape) {
    std::vector<LinearOperand> found;
    for (Index i = 0; i < expression.size(); ++i) {
        if (describe(expression.nodes[i].op).shape != shape) {
            continue;
        }
        const Expression operand = expression.subtree(i - 1);
        if (operand.count(Op::Variable) != 1 ||
            degree_in(operand, [](const Node& node) { return node.op == Op::Variable; }) != 1) {
            continue;
        }
        const normal::Sum line = normal::from_expression(operand, {});
        if (line.terms.size() == 1 && line.terms[0].factors[0].op == Op::Variable) {
            found.push_back(
                {i, line.terms[0].factors[0].input, line.terms[0].coefficient, line.constant});
        }
    }
    return found;
}

std::optional<double> harmonic_number(const LinearOperand& wave, const LinearOperand& slower,
                                      double width) {
    const double number = std::round(wave.slope / slower.slope);
    const bool is_tuned = wave.input == slower.input && number >= 2.0 &&
                          number <= kHighestHarmonic &&
                          std::abs(slower.slope) * width > 2.0 * kPi &&
                          std::abs(wave.slope - number * slower.slope) * width < kMostDrift;
    return is_tuned ? std::optional(number) : std::nullopt;
}

}  // namespace cfr
