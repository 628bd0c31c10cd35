#include "methods/formula/starts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "eval/row_kernels.hpp"

namespace cfr {
namespace {

constexpr Index kRowsForSizes = 32;
constexpr Index kDeepestReading = 500;  // It recurses

}  // namespace

Starts::Starts(const Formula& formula, const InputView& inputs, double target_size, Vector given,
               Box bounds)
    : formula_(formula),
      inputs_(std::min(inputs.rows(), kRowsForSizes), inputs.cols()),
      target_size_(target_size),
      // Any faster wave has an alias on evenly spaced rows.
      most_phase_(kPi * real(inputs.rows() - 1)),
      given_(std::move(given)),
      bounds_(std::move(bounds)),
      is_too_deep_(formula.expression.depth() > kDeepestReading) {
    for (Index i = 0; i < inputs_.rows(); ++i) {
        inputs_.row(i) =
            inputs.row(i * (inputs.rows() - 1) / std::max<Index>(inputs_.rows() - 1, 1));
    }
    fold<bool>(formula.expression, [&](const Node& node, bool a, bool b) {
        const Index index = length(varies_);
        const Index parameter = formula.parameter_at[index];
        varies_.push_back(arity(node.op) == 0 ? node.op == Op::Variable
                                              : varies_[formula.first_of(index)] || varies_.back());
        has_frequency_ = has_frequency_ || (a && node.is_wave());
        return a || b || (parameter != Formula::kNoParameter && std::isnan(given_[parameter]));
    });
}

Vector Starts::draw(Random& random) {
    random_ = &random;
    values_ = given_;
    if (!is_too_deep_) {
        realise(formula_.expression.size() - 1, {target_size_});
    }
    for (const auto& places : formula_.places) {
        if (is_open(places.front())) {
            realise(places.front(), {});
        }
    }
    return values_;
}

Array Starts::realise(Index node, Wish wish) {
    const Node& here = formula_.expression.nodes[node];
    switch (here.op) {
        case Op::Variable:
            return inputs_.col(here.input);
        case Op::Constant:
            if (is_open(node)) {
                const double size = wish.size ? *wish.size * between(0.5, 2.0) : between(0.1, 10.0);
                return parameter(node,
                                 wish.is_phase ? wish.size.value_or(size) : some_sign() * size);
            }
            return Array::Constant(inputs_.rows(), formula_.parameter_at[node] < 0
                                                       ? here.value
                                                       : values_[formula_.parameter_at[node]]);
        case Op::Add:
        case Op::Sub:
            return sum(node, wish);
        case Op::Mul:
        case Op::Div:
        case Op::Div0:
            return product(node, wish);
        case Op::Pow:
            return power(node, wish);
        default:
            return function(node, wish);
    }
}

Array Starts::parameter(Index node, double value) {
    const Index index = formula_.parameter_at[node];
    const double low = bounds_.low[index];
    const double high = bounds_.high[index];
    const auto is_allowed = [&](double x) { return x > low && x < high; };
    value = std::isfinite(value) ? value : 1.0;
    if (is_allowed(-value) && !is_allowed(value)) {
        value = -value;
    } else if (!is_allowed(value) && std::isfinite(high - low)) {
        value =
            low > 0.0 && random_->chance(0.5) ? between(low, high) : random_->uniform(low, high);
    } else if (!is_allowed(value)) {
        const double beyond = std::abs(std::clamp(value, low, high)) * between(0.01, 10.0);
        value = std::isfinite(low) ? low + beyond : high - beyond;
    }
    values_[index] = value;
    return Array::Constant(inputs_.rows(), value);
}

Array Starts::sum(Index node, Wish wish) {
    const bool in_order = first_leads(node);
    const Index first = formula_.first_of(node);
    const Index follower = in_order ? Formula::last_of(node) : first;
    const Array lead = realise(in_order ? first : Formula::last_of(node), wish);
    const double range = lead.maxCoeff() - lead.minCoeff();
    Array other;
    if (wish.is_phase) {
        other =
            realise(follower, varies_[follower] ? wish : Wish{random_->uniform(-kPi, kPi), true});
    } else if (is_open(follower) && range > 0.0 && random_->chance(0.6)) {
        // A place among the rows, such as a peak's, or one beyond them, such as a pole's
        const double beyond = range * between(0.01, 10.0);
        const double place = random_->chance(0.7)   ? lead.minCoeff() + range * random_->uniform()
                             : random_->chance(0.5) ? lead.minCoeff() - beyond
                                                    : lead.maxCoeff() + beyond;
        other = parameter(follower, formula_.expression.nodes[node].op == Op::Add ? -place : place);
    } else {
        other = realise(follower, {measure(lead, false) * between(0.03, 10.0)});
    }
    return in_order ? combined(node, lead, other) : combined(node, other, lead);
}

Array Starts::product(Index node, Wish wish) {
    const bool in_order = first_leads(node);
    const Index first = formula_.first_of(node);
    const Index last = Formula::last_of(node);
    const bool is_quotient = formula_.expression.nodes[node].op != Op::Mul;
    const Array lead = realise(in_order ? first : last, {});
    if (wish.size) {
        const double size = measure(lead, wish.is_phase || random_->chance(0.5));
        wish.size = !is_quotient ? *wish.size / size
                    : in_order   ? size / *wish.size
                                 : size * *wish.size;
    }
    const Array other = realise(in_order ? last : first, wish);
    return in_order ? combined(node, lead, other) : combined(node, other, lead);
}

Array Starts::power(Index node, Wish wish) {
    const Index base = formula_.first_of(node);
    const Index exponent = Formula::last_of(node);
    if (varies_[exponent] && is_open(base)) {
        const Array powers = realise(exponent, {between(0.3, 10.0)});
        const double rate = random_->sign() * between(0.1, 10.0) / measure(powers, true);
        return combined(node, parameter(base, std::exp(rate)), powers);
    }
    const Array powers =
        realise(exponent, {varies_[exponent] ? between(0.3, 30.0) : between(0.4, 3.0)});
    const bool has_root = wish.size && !varies_[exponent] && powers[0] != 0.0;
    wish.size =
        has_root ? std::optional(std::pow(std::abs(*wish.size), 1.0 / powers[0])) : std::nullopt;
    if (is_open(base) && has_root) {
        return combined(node, parameter(base, *wish.size), powers);
    }
    return combined(node, realise(base, wish), powers);
}

Array Starts::function(Index node, Wish wish) {
    const Operator& op = describe(formula_.expression.nodes[node].op);
    if (op.shape == Shape::Wave) {
        wish = {
            random_->chance(0.5) ? between(1.0, most_phase_) : random_->uniform(1.0, most_phase_),
            true};
    } else if (op.shape == Shape::Exponential || op.shape == Shape::Sigmoid) {
        wish = {between(0.3, random_->chance(0.7) ? 30.0 : 1'000.0)};
    } else if (op.operand == Operand::WithinOne) {
        wish = {between(0.1, 0.7)};
    } else if (op.operand == Operand::Positive) {
        wish = {between(0.1, 100.0)};
    } else if (op.degree != 0.0 && op.degree != 1.0 && wish.size) {
        wish.size = std::pow(std::abs(*wish.size), 1.0 / op.degree);
    }
    const Array operand = realise(Formula::last_of(node), wish);
    return combined(node, operand, operand);
}

Array Starts::combined(Index node, const Array& a, const Array& b) const {
    Array values(a.size());
    apply_to_rows(formula_.expression.nodes[node].op, {a.data()}, {b.data()}, values.data(),
                  a.size());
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
    switch (formula_.expression.nodes[node].op) {
        case Op::Add:
        case Op::Sub:
            return is_scalable(Formula::last_of(node)) && is_scalable(first);
        case Op::Mul:
        case Op::Div:
        case Op::Div0:
            return is_scalable(Formula::last_of(node)) || is_scalable(first);
        case Op::Pow:
            return is_scalable(first);
        default:
            return describe(formula_.expression.nodes[node].op).degree != 0.0 ? is_scalable(first)
                                                                              : is_open(node);
    }
}

/// The operand that has less freedom is realised first, and the other adapts to it.
bool Starts::first_leads(Index node) const {
    const auto freedom = [&](Index operand) {
        return is_scalable(operand) ? (varies_[operand] ? 1 : 2) : 0;
    };
    const int first = freedom(formula_.first_of(node));
    const int last = freedom(Formula::last_of(node));
    return first != last ? first < last
                         : varies_[formula_.first_of(node)] || !varies_[Formula::last_of(node)];
}

/// Their range or, for inputs that span decades, the size of one of them. Always positive.
double Starts::measure(const Array& values, bool by_range) {
    const auto is_usable = [](double size) { return size > 0.0 && size < kInfinity; };
    const double size = by_range ? values.maxCoeff() - values.minCoeff()
                                 : std::abs(values[random_->below(values.size())]);
    const double largest = values.abs().maxCoeff();
    return is_usable(size) ? size : is_usable(largest) ? largest : 1.0;
}

double Starts::between(double low, double high) {
    return std::exp(random_->uniform(std::log(low), std::log(high)));
}

/// People write formulas so that most parameters are positive.
double Starts::some_sign() { return random_->chance(0.7) ? 1.0 : -1.0; }

}  // namespace cfr
