#include "eval/waves.hpp"

#include "eval/interpreter.hpp"
#include "expression/interval.hpp"

namespace cfr {
namespace {

/// `range_of` gives the least and the greatest value of an expression.
template <class RangeOf>
WaveExtent extent_by(const Expression& expression, const RangeOf& range_of) {
    WaveExtent extent;
    for (Index i = 0; i < expression.size(); ++i) {
        if (!expression.nodes[i].is_wave()) {
            continue;
        }
        const Expression argument = expression.subtree(i - 1);
        const Interval whole = range_of(argument);
        if (!whole.safe()) {
            return {kInfinity, kInfinity};
        }
        extent.sweep = std::max(extent.sweep, whole.high - whole.low);
        // Terms that cancel leave a small argument, but one that has lost its digits all the same.
        for (const Expression& term : terms_of(argument)) {
            const Interval part = range_of(term);
            extent.magnitude = std::max({extent.magnitude, -part.low, part.high});
        }
    }
    return extent;
}

/// How a constant stands in the argument of a wave.
struct Phase {
    double period = 2.0 * kPi;
    std::optional<Interval> cancels;  ///< For a shift: the values at which it cancels its input
    Index wave = 0;
};

/// Nothing unless the argument is linear in the constant, with a slope that no input changes.
std::optional<Phase> phase_at(const Expression& expression, Index place, const Box& box) {
    Phase phase;
    std::optional<Interval> cancels;
    for (Index node = place; node + 1 < expression.size();) {
        const Index parent = expression.parent_of(node);
        const Op op = expression.nodes[parent].op;
        if (expression.nodes[parent].is_wave()) {
            phase.wave = parent;
            return std::isnormal(phase.period) ? std::optional(phase) : std::nullopt;
        }
        const bool is_last = node == parent - 1;
        const auto other = [&] {
            return expression.subtree(is_last ? expression.start_of(node) - 1 : parent - 1);
        };
        if (op == Op::Mul || (op == Op::Div && !is_last)) {
            if (other().count(Op::Variable) > 0) {
                break;
            }
            const double factor = std::abs(enclose(other(), box).low);
            phase = {op == Op::Mul ? phase.period / factor : phase.period * factor, cancels};
        } else if (op != Op::Add && op != Op::Sub && op != Op::Neg) {
            break;
        } else if (node == place && op != Op::Neg) {
            cancels = enclose(op == Op::Add ? apply(Op::Neg, other()) : other(), box);
        }
        node = parent;
    }
    return std::nullopt;
}

}  // namespace

WaveExtent wave_extent(const Expression& expression, const InputView& rows) {
    return extent_by(expression, [&](const Expression& part) {
        const Array values = evaluate(part, rows);
        return Interval{values.minCoeff(), values.maxCoeff()};
    });
}

WaveExtent wave_extent(const Expression& expression, const Box& box) {
    return extent_by(expression, [&](const Expression& part) { return enclose(part, box); });
}

double reduced_phase(const Expression& expression, const std::vector<Index>& places, double anchor,
                     const Box& box) {
    const double value = expression.nodes[places.front()].value;
    double period = 0.0;
    Interval home{anchor, anchor};
    for (const Index place : places) {
        const std::optional<Phase> phase = phase_at(expression, place, box);
        // Harmonics that share a phase all repeat with the slowest.
        if (!phase || (period > 0.0 && std::abs(std::remainder(std::max(period, phase->period),
                                                               std::min(period, phase->period))) >
                                           1e-12 * period)) {
            return value;
        }
        period = std::max(period, phase->period);
        if (phase->cancels && phase->cancels->safe()) {
            home = {std::min(home.low, phase->cancels->low),
                    std::max(home.high, phase->cancels->high)};
        }
    }
    const double nearest = std::clamp(value, home.low, home.high);
    return std::abs(value - nearest) <= 0.5 * period
               ? value
               : nearest + std::remainder(value - nearest, period);
}

double reduce_phases(Expression& expression, const Box& box) {
    double largest = 0.0;
    // From the root, so that each constant comes after the waves that it stands in.
    for (Index i = expression.size() - 1, first_inside = expression.size(); i >= 0; --i) {
        Node& node = expression.nodes[i];
        if (node.is_wave()) {
            first_inside = std::min(first_inside, expression.start_of(i));
        } else if (node.is_parameter() && i >= first_inside) {
            const double reduced = reduced_phase(expression, {i}, 0.0, box);
            largest = std::max(largest, std::abs(reduced - node.value));
            node.value = reduced;
        }
    }
    return largest;
}

void make_amplitudes_positive(Expression& expression, const Box& box) {
    for (Index place = 0; place < expression.size(); ++place) {
        Node& node = expression.nodes[place];
        const auto phase = node.is_parameter() ? phase_at(expression, place, box) : std::nullopt;
        if (!phase) {
            continue;
        }
        const Index product = expression.product_around(phase->wave);
        for (Index i = expression.start_of(product); i < product; ++i) {
            Node& factor = expression.nodes[i];
            if (factor.is_parameter() && factor.value < 0.0 &&
                expression.product_around(i) == product) {
                factor.value = -factor.value;
                node.value += 0.5 * phase->period;
                node.value = reduced_phase(expression, {place}, 0.0, box);
                break;
            }
        }
    }
}

}  // namespace cfr
