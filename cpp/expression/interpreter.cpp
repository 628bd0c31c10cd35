#include "expression/interpreter.hpp"

#include <algorithm>
#include <stdexcept>

namespace cfr {
namespace {

// Few enough rows for the stack to stay in the first-level cache.
constexpr Index kBlockRows = 256;

}  // namespace

Array evaluate(const Expression& expression, const InputView& inputs) {
    if (inputs.cols() < expression.input_count()) {
        throw std::invalid_argument("the table has fewer columns than the formula uses");
    }
    Array result(inputs.rows());
    Matrix stack(std::min(kBlockRows, inputs.rows()), expression.stack_height());
    for (Index first = 0; first < inputs.rows(); first += kBlockRows) {
        const Index rows = std::min(kBlockRows, inputs.rows() - first);
        Index top = -1;
        for (const Node& node : expression.nodes) {
            const double* right = stack.col(std::max<Index>(top, 0)).data();
            top += 1 - arity(node.op);
            auto out = stack.col(top).head(rows);
            if (node.op == Op::Constant) {
                out.setConstant(node.value);
            } else if (node.op == Op::Variable) {
                out = inputs.col(node.input).segment(first, rows);
            } else {
                with_rule(node.op, [&, left = out.data()](auto rule) {
                    std::transform(left, left + rows, right, left,
                                   [&](double a, double b) { return rule.value(a, b); });
                });
            }
        }
        result.segment(first, rows) = stack.col(0).head(rows);
    }
    return result;
}

}  // namespace cfr
