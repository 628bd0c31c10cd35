#include "trees/harmonics.hpp"

#include <map>

#include "curves/formula_curve.hpp"
#include "eval/waves.hpp"
#include "expression/origins.hpp"
#include "fit/trust_region.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

/// Each harmonic gets the very frequency of its fundamental, and keeps its phase amid the rows.
/// Returns how many there are.
Index equate_frequencies(Expression& expression, const Box& box) {
    Index ties = 0;
    const std::vector<LinearOperand> waves = linear_operands(expression, Shape::Wave);
    for (auto wave = waves.rbegin(); wave != waves.rend(); ++wave) {
        const double width = box.high[wave->input] - box.low[wave->input];
        double number = 0.0;
        double frequency = 0.0;
        for (const LinearOperand& other : waves) {
            if (const double multiple = harmonic_number(*wave, other, width).value_or(0.0);
                multiple > number) {
                number = multiple;
                frequency = other.slope;
            }
        }
        if (number > 0.0) {
            LinearOperand tied = *wave;
            tied.slope = number * frequency;
            tied.offset += (wave->slope - tied.slope) * box.middle()[wave->input];
            const double low = box.low[wave->input];
            const Expression rate = Expression::fixed(number) * Expression::constant(frequency);
            const Expression angle =
                is_far(frequency, low, low + width)
                    ? rate * from_place(wave->input, Expression::constant(start_of_turn(tied, low)))
                    : rate * Expression::variable(wave->input) +
                          std::remainder(tied.offset, 2.0 * kPi);
            expression = expression.replaced(wave->function - 1, angle);
            ++ties;
        }
    }
    return ties;
}

/// Constants that are equal are one parameter.
Places places_by_value(const Expression& expression) {
    std::map<double, std::vector<Index>> by_value;
    for (Index i = 0; i < expression.size(); ++i) {
        if (expression.nodes[i].is_parameter()) {
            by_value[expression.nodes[i].value].push_back(i);
        }
    }
    Places places;
    for (auto& [value, own] : by_value) {
        places.push_back(std::move(own));
    }
    return places;
}

}  // namespace

Tree with_tied_harmonics(Tree tree, const Context& context) {
    const Box& box = context.data().box;
    Tree tied = tree;
    const Index ties = equate_frequencies(tied.expression, box);
    if (ties == 0 || context.budget.expired() || tree.expression.count(Op::Step) > 0) {
        return tree;
    }
    // The curve of a formula knows nothing of the target's centre.
    Formula formula(tied.expression + Expression::fixed(-context.data().scaling.target_centre),
                    places_by_value(tied.expression));
    Vector start(formula.parameters());
    for (Index j = 0; j < start.size(); ++j) {
        start[j] = formula.expression.nodes[formula.places[j].front()].value;
    }
    const Array unbounded = Array::Constant(start.size(), kInfinity);
    const Box bounds{-unbounded, unbounded};
    FormulaCurve curve(formula, context.rows.inputs(), context.loss(), bounds);
    LeastSquares squares(curve, context.loss(), context.effort);
    formula.assign(
        descend(squares, bounds, start, {kFinalFit.iterations, kNearEnough}, context.budget)
            .point.parameters);
    tied.expression = formula.expression.subtree(tied.expression.size() - 1);
    reduce_phases(tied.expression, box);

    const Loss& loss = context.loss();
    const double worth = real(context.rows.count()) * context.data().observed.noise.row_worth;
    const double lost =
        worth * std::log(loss.excess(loss_of(tied, context)) / loss.excess(loss_of(tree, context)));
    return lost < kWorthOfTie * real(ties) && context.allows({tied.expression}, tree.safe) ? tied
                                                                                           : tree;
}

}  // namespace cfr
