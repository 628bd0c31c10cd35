#include "methods/formula/starts.hpp"

#include "eval/interpreter.hpp"
#include "eval/row_kernels.hpp"

namespace cfr {

Starts::Starts(const FormulaTask& task, const Context& context) : task_(task), context_(context) {
    const InputView inputs = context.rows.inputs();
    inputs_.resize(std::min(inputs.rows(), kRowsForSizes), inputs.cols());
    for (Index i = 0; i < inputs_.rows(); ++i) {
        inputs_.row(i) =
            inputs.row(i * (inputs.rows() - 1) / std::max<Index>(inputs_.rows() - 1, 1));
    }
    fold<bool>(formula_.expression, [&](const Node& node, bool a, bool b) {
        const Index index = length(varies_);
        const Index parameter = formula_.parameter_at[index];
        varies_.push_back(arity(node.op) == 0
                              ? node.op == Op::Variable
                              : varies_[formula_.first_of(index)] || varies_.back());
        has_frequency_ = has_frequency_ || (a && node.is_wave());
        return a || b || (parameter != Formula::kNoParameter && std::isnan(task.start[parameter]));
    });
}

Vector Starts::draw() {
    values_ = task_.start;
    if (!is_too_deep_) {
        draw_subtree(formula_.expression.size() - 1, {context_.loss().target_scale()});
    }
    for (const auto& places : formula_.places) {
        if (is_open(places.front())) {
            draw_subtree(places.front(), {});
        }
    }
    return values_;
}

Array Starts::draw_subtree(Index node, Demand demand) {
    const Node& here = formula_.expression.nodes[node];
    const Index index = formula_.parameter_at[node];
    switch (here.op) {
        case Op::Variable:
            return inputs_.col(here.input);
        case Op::Constant:
            if (is_open(node)) {
                const double size =
                    demand.size ? *demand.size * log_uniform(kSizeNoise) : log_uniform(kFreeSize);
                if (demand.is_phase) {
                    return parameter(node, demand.size.value_or(size));
                }
                return parameter(node, random_.chance(kPositiveChance) ? size : -size);
            }
            return Array::Constant(inputs_.rows(), index < 0 ? here.value : values_[index]);
        case Op::Add:
        case Op::Sub:
        case Op::Min:
        case Op::Max:
            return sum(node, demand);
        case Op::Mul:
        case Op::Div:
        case Op::Div0:
            return product(node, demand);
        case Op::Pow:
            return power(node, demand);
        default:
            return function(node, demand);
    }
}

Array Starts::parameter(Index node, double value) {
    const Index index = formula_.parameter_at[node];
    CFR_DCHECK(index != Formula::kNoParameter);
    const double low = task_.bounds.low[index];
    const double high = task_.bounds.high[index];
    const auto is_allowed = [&](double x) { return x > low && x < high; };
    value = std::isfinite(value) ? value : 1.0;
    if (is_allowed(-value) && !is_allowed(value)) {
        value = -value;
    } else if (!is_allowed(value) && std::isfinite(high - low)) {
        value = low > 0.0 && random_.chance(0.5) ? log_uniform({low, high})
                                                 : random_.uniform(low, high);
    } else if (!is_allowed(value)) {
        const double beyond = std::abs(std::clamp(value, low, high)) * log_uniform(kBeyond);
        value = std::isfinite(low) ? low + beyond : high - beyond;
    }
    values_[index] = value;
    return Array::Constant(inputs_.rows(), value);
}

Array Starts::sum(Index node, Demand demand) {
    const bool in_order = first_leads(node);
    const Index first = formula_.first_of(node);
    const Index follower = in_order ? Formula::last_of(node) : first;
    const Array lead = draw_subtree(in_order ? first : Formula::last_of(node), demand);
    const double range = lead.maxCoeff() - lead.minCoeff();
    Array other;
    if (demand.is_phase) {
        other = draw_subtree(follower,
                             varies_[follower] ? demand : Demand{random_.uniform(-kPi, kPi), true});
    } else if (is_open(follower) && range > 0.0 && random_.chance(kCancelChance)) {
        // The place is among the rows, as a peak's is, or beyond them, as a pole's is.
        const double beyond = range * log_uniform(kBeyond);
        const double low = lead.minCoeff();
        const double place = random_.chance(kAmongRowsChance) ? low + range * random_.uniform()
                             : random_.chance(0.5)            ? low - beyond
                                                              : lead.maxCoeff() + beyond;
        other = parameter(follower, op_at(node) == Op::Add ? -place : place);
    } else {
        other = draw_subtree(follower, {measure(lead, false) * log_uniform(kTermRatio)});
    }
    return in_order ? combined(node, lead, other) : combined(node, other, lead);
}

Array Starts::product(Index node, Demand demand) {
    const bool in_order = first_leads(node);
    const Index first = formula_.first_of(node);
    const Index last = Formula::last_of(node);
    const bool is_quotient = op_at(node) != Op::Mul;
    const Array lead = draw_subtree(in_order ? first : last, {});
    const Index follower = in_order ? last : first;
    if (demand.is_phase && is_open(follower) && (in_order || !is_quotient) &&
        random_.chance(kSpectralChance)) {
        if (const auto& peaks = peaks_along(in_order ? first : last); !peaks.empty()) {
            const double frequency = random_.pick(peaks).frequency;
            const Array other = parameter(follower, is_quotient ? 1.0 / frequency : frequency);
            return in_order ? combined(node, lead, other) : combined(node, other, lead);
        }
    }
    if (demand.size) {
        const double size = measure(lead, demand.is_phase || random_.chance(0.5));
        demand.size = !is_quotient ? *demand.size / size
                      : in_order   ? size / *demand.size
                                   : size * *demand.size;
    }
    const Array other = draw_subtree(follower, demand);
    return in_order ? combined(node, lead, other) : combined(node, other, lead);
}

/// Those of the target along a subtree, or none unless the inputs alone decide that.
const std::vector<SpectralPeak>& Starts::peaks_along(Index node) {
    const auto [entry, is_new] = peaks_.try_emplace(node);
    const Index start = formula_.expression.start_of(node);
    const auto parameters = formula_.parameter_at.begin();
    if (is_new && std::all_of(parameters + start, parameters + node + 1,
                              [](Index j) { return j == Formula::kNoParameter; })) {
        const Array places = evaluate(formula_.expression.subtree(node), context_.rows.inputs());
        if (places.allFinite() && places.minCoeff() < places.maxCoeff()) {
            entry->second = spectral_peaks(
                places, context_.loss().response().target.head(places.size()), context_);
        }
    }
    return entry->second;
}

Array Starts::power(Index node, Demand demand) {
    const Index base = formula_.first_of(node);
    const Index exponent = Formula::last_of(node);
    if (varies_[exponent] && is_open(base)) {
        const Array powers = draw_subtree(exponent, {log_uniform(kExponentOfOpenBase)});
        const double rate = random_.sign() * log_uniform(kEFolds) / measure(powers, true);
        return combined(node, parameter(base, std::exp(rate)), powers);
    }
    const Bounds sizes = varies_[exponent] ? kExpOperand : kConstantExponent;
    const Array powers = draw_subtree(exponent, {log_uniform(sizes)});
    const bool has_root = demand.size && !varies_[exponent] && powers[0] != 0.0;
    demand.size =
        has_root ? std::optional(std::pow(std::abs(*demand.size), 1.0 / powers[0])) : std::nullopt;
    if (is_open(base) && has_root) {
        return combined(node, parameter(base, *demand.size), powers);
    }
    return combined(node, draw_subtree(base, demand), powers);
}

Array Starts::function(Index node, Demand demand) {
    const Operator& op = describe(op_at(node));
    if (op.shape == Shape::Wave) {
        // Any faster wave has an alias on evenly spaced rows.
        const Bounds phases{1.0, kPi * real(context_.rows.count() - 1)};
        demand = {random_.chance(0.5) ? log_uniform(phases) : phases.draw(random_), true};
    } else if (op.shape == Shape::Exponential || op.shape == Shape::Sigmoid) {
        demand = {log_uniform(random_.chance(kModestChance) ? kExpOperand : kVastExpOperand)};
    } else if (op.operand == Operand::WithinOne) {
        demand = {log_uniform(kArcOperand)};
    } else if (op.operand == Operand::Positive) {
        demand = {log_uniform(kLogOperand)};
    } else if (op.degree != 0.0 && op.degree != 1.0 && demand.size) {
        demand.size = std::pow(std::abs(*demand.size), 1.0 / op.degree);
    }
    const Array operand = draw_subtree(Formula::last_of(node), demand);
    return combined(node, operand, operand);
}

Array Starts::combined(Index node, const Array& a, const Array& b) const {
    Array values(a.size());
    apply_to_rows(op_at(node), {a.data()}, {b.data()}, values.data(), a.size());
    return values;
}

/// Whether it is a parameter that has no value yet.
bool Starts::is_open(Index node) const {
    const Index index = formula_.parameter_at[node];
    return index != Formula::kNoParameter && std::isnan(values_[index]);
}

/// Whether its open parameters can give it any size.
bool Starts::is_scalable(Index node) const {
    const Index first = formula_.first_of(node);
    switch (op_at(node)) {
        case Op::Add:
        case Op::Sub:
        case Op::Min:
        case Op::Max:
            return is_scalable(Formula::last_of(node)) && is_scalable(first);
        case Op::Mul:
        case Op::Div:
        case Op::Div0:
            return is_scalable(Formula::last_of(node)) || is_scalable(first);
        case Op::Pow:
            return is_scalable(first);
        default:
            return describe(op_at(node)).degree != 0.0 ? is_scalable(first) : is_open(node);
    }
}

/// The operand that has less freedom is drawn first, and the other adapts to it.
bool Starts::first_leads(Index node) const {
    const auto freedom = [&](Index operand) {
        return is_scalable(operand) ? (varies_[operand] ? 1 : 2) : 0;
    };
    const int first = freedom(formula_.first_of(node));
    const int last = freedom(Formula::last_of(node));
    return first != last ? first < last
                         : varies_[formula_.first_of(node)] || !varies_[Formula::last_of(node)];
}

/// Gives their range or, for inputs that span decades, the size of one. It is always positive.
double Starts::measure(const Array& values, bool by_range) {
    const auto is_usable = [](double size) { return size > 0.0 && size < kInfinity; };
    const double size = by_range ? values.maxCoeff() - values.minCoeff()
                                 : std::abs(values[random_.below(values.size())]);
    const double largest = values.abs().maxCoeff();
    return is_usable(size) ? size : is_usable(largest) ? largest : 1.0;
}

double Starts::log_uniform(const Bounds& bounds) {
    return std::exp(random_.uniform(std::log(bounds.low), std::log(bounds.high)));
}

}  // namespace cfr
