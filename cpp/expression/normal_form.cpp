#include "expression/normal_form.hpp"

#include <tuple>

#include "core/random.hpp"

namespace cfr::normal {
namespace {

constexpr double kLargestWholePower = 12.0;

Key join(const Key& a, const Key& b) {
    return {combine(a.shape, b.shape), combine(a.exact, b.exact)};
}
Key key_of(std::int64_t tag) { return {mix(tag + 1), mix(tag + 1)}; }

/// Inputs first, in their order, since that reads best.
auto rank(const Factor& factor) {
    return std::tuple(factor.op != Op::Variable, factor.input, factor.key.shape, -factor.power,
                      factor.key.exact);
}

bool precedes(const Term& a, const Term& b) {
    const auto order = [](const Term& term) {
        const Factor& first = term.factors.front();
        return std::tuple(first.op != Op::Variable, first.input, term.factors.size(), -first.power,
                          term.key.shape, term.key.exact);
    };
    return order(a) < order(b);
}

bool is_whole_power(double value) {
    return value == std::round(value) && std::abs(value) <= kLargestWholePower;
}

Sum constant(double value) { return {value, {}}; }

Sum scaled(Sum sum, double factor) {
    if (factor == 0.0) {
        return {};
    }
    sum.constant *= factor;
    for (Term& term : sum.terms) {
        term.coefficient *= factor;
    }
    return sum;
}

/// Its first coefficient becomes exactly ±1. Returns what was taken out.
double take_scale(Sum& sum, bool with_sign) {
    const double lead = sum.terms.front().coefficient;
    const double scale = with_sign ? lead : std::abs(lead);
    sum.constant /= scale;
    for (Term& term : sum.terms) {
        term.coefficient /= scale;
    }
    return scale;
}

Sum added(Sum sum, Sum other) {
    sum.constant += other.constant;
    sum.fixed = sum.fixed && other.fixed;
    for (Term& term : other.terms) {
        const auto place = std::lower_bound(sum.terms.begin(), sum.terms.end(), term, precedes);
        if (place == sum.terms.end() || place->key.exact != term.key.exact) {
            sum.terms.insert(place, std::move(term));
        } else if (place->coefficient == -term.coefficient) {
            sum.terms.erase(place);
        } else {
            place->coefficient += term.coefficient;
        }
    }
    return sum;
}

Factor function_of(Op op, Sum first, std::shared_ptr<const Sum> second = nullptr) {
    Key key = join(key_of(-1 - static_cast<int>(op)), first.key());
    key = second ? join(key, second->key()) : key;
    return {op, 0, std::make_shared<const Sum>(std::move(first)), std::move(second), 1, key};
}

/// The factor that a sum is, but for its coefficient and constant; or null.
const Factor* sole_factor(const Sum& sum) {
    const bool sole = sum.terms.size() == 1 && sum.terms[0].factors.size() == 1 &&
                      sum.terms[0].factors[0].power == 1;
    return sole ? sum.terms[0].factors.data() : nullptr;
}

bool is_plain_power(const Factor& factor) {
    return factor.op == Op::Pow && factor.second->terms.empty();
}

class Algebra {
public:
    explicit Algebra(const Rules& rules) : rules_(rules) {}

    Sum operator()(const Node& node, Sum a, Sum b) const {
        if (node.op == Op::Variable) {
            return sum_of({1.0, {{Op::Variable, node.input, {}, {}, 1, key_of(node.input)}}, {}});
        }
        if (node.op == Op::Constant) {
            return {node.value, {}, node.fixed};
        }
        if (a.terms.empty() && b.terms.empty()) {
            return constant(value_of(node.op, a.constant, b.constant));
        }
        switch (node.op) {
            case Op::Add:
                return added(std::move(a), std::move(b));
            case Op::Sub:
                return added(std::move(a), scaled(std::move(b), -1.0));
            case Op::Neg:
                return scaled(std::move(a), -1.0);
            case Op::Mul:
                return product(std::move(a), std::move(b));
            case Op::Div:
                return product(std::move(a), raised(std::move(b), -1));
            case Op::Square:
                return raised(std::move(a), 2);
            case Op::Pow:
                return power(std::move(a), std::move(b));
            case Op::Min:
            case Op::Max:
                return a.terms.empty() ? kink(node.op, std::move(b), std::move(a))
                                       : kink(node.op, std::move(a), std::move(b));
            default:
                return arity(node.op) == 1
                           ? function(node.op, std::move(a))
                           : sum_of(1.0, function_of(node.op, std::move(a),
                                                     std::make_shared<const Sum>(std::move(b))));
        }
    }

private:
    static Term term_of(Sum sum) {
        if (sum.terms.size() == 1 && sum.constant == 0.0) {
            return std::move(sum.terms.front());
        }
        const double scale = take_scale(sum, true);
        return {scale, {function_of(Op::Add, std::move(sum))}, {}};
    }

    [[nodiscard]] Sum sum_of(double coefficient, Factor factor) const {
        return sum_of({coefficient, {std::move(factor)}, {}});
    }

    /// Tidies a term whose factors are distinct.
    [[nodiscard]] Sum sum_of(Term term) const {
        std::vector<Factor>& factors = term.factors;
        const auto is_exp = [](const Factor& factor) { return factor.op == Op::Exp; };
        const bool several_exps = std::count_if(factors.begin(), factors.end(), is_exp) > 1;
        const auto loose = std::find_if(factors.begin(), factors.end(), [&](const Factor& factor) {
            const bool even_root =
                (factor.op == Op::Sqrt || factor.op == Op::Abs) && factor.power % 2 == 0;
            return even_root || (is_exp(factor) && (several_exps || factor.power != 1));
        });
        if (loose != factors.end()) {
            return without(std::move(term), loose - factors.begin());
        }
        if (std::optional<Sum> merged = with_powers_merged(term)) {
            return std::move(*merged);
        }
        if (factors.empty() || term.coefficient == 0.0) {
            return constant(term.coefficient);
        }
        if (factors.size() == 1 && factors[0].op == Op::Add && factors[0].power == 1) {
            return scaled(*factors[0].first, term.coefficient);
        }
        for (Factor& factor : factors) {
            factor.power = factor.op == Op::Step ? std::min(factor.power, 1) : factor.power;
        }
        std::sort(factors.begin(), factors.end(),
                  [](const Factor& a, const Factor& b) { return rank(a) < rank(b); });
        term.key = {};
        for (const Factor& factor : factors) {
            term.key = join(join(term.key, factor.key), key_of(factor.power));
        }
        Sum sum;
        sum.terms.push_back(std::move(term));
        return sum;
    }

    /// x^p·x^q, x·x^p and (x^p)² each become one power. Nothing if the term has none of those.
    [[nodiscard]] std::optional<Sum> with_powers_merged(const Term& term) const {
        for (const Factor& own : term.factors) {
            if (!is_plain_power(own) && (own.op != Op::Sqrt || !rules_.has_powers)) {
                continue;
            }
            Term rest{term.coefficient, {}, {}};
            Sum exponent{0.0, {}, true};
            for (const Factor& factor : term.factors) {
                const bool is_power = is_plain_power(factor);
                const bool has_base = is_power || factor.op == Op::Sqrt || factor.op == Op::Add;
                const Factor* sole = sole_factor(*own.first);
                const bool shares_base = has_base
                                             ? factor.first->key().exact == own.first->key().exact
                                             : sole != nullptr && own.first->constant == 0.0 &&
                                                   own.first->terms[0].coefficient == 1.0 &&
                                                   sole->key.exact == factor.key.exact;
                if (!shares_base) {
                    rest.factors.push_back(factor);
                    continue;
                }
                exponent.constant += factor.power * (is_power ? factor.second->constant
                                                     : factor.op == Op::Sqrt ? 0.5
                                                                             : 1.0);
                exponent.fixed = exponent.fixed && (!is_power || factor.second->fixed);
            }
            if (rest.factors.size() + 1 < term.factors.size() || std::abs(own.power) > 1) {
                return product(sum_of(std::move(rest)), power(*own.first, std::move(exponent)));
            }
        }
        return std::nullopt;
    }

    /// Takes out a factor that has a simpler form, or all exponentials, and multiplies it in again.
    [[nodiscard]] Sum without(Term term, Index position) const {
        const Factor loose = term.factors[position];
        Sum exponent;
        const auto taken = [&](const Factor& factor) {
            if (loose.op == Op::Exp && factor.op == Op::Exp) {
                exponent = added(std::move(exponent), scaled(*factor.first, factor.power));
                return true;
            }
            return factor.key.exact == loose.key.exact;
        };
        term.factors.erase(std::remove_if(term.factors.begin(), term.factors.end(), taken),
                           term.factors.end());
        Sum other =
            loose.op == Op::Exp
                ? (*this)({Op::Exp}, std::move(exponent), {})
                : raised(*loose.first, loose.op == Op::Sqrt ? loose.power / 2 : loose.power);
        return product(sum_of(std::move(term)), std::move(other));
    }

    [[nodiscard]] Sum product(Sum a, Sum b) const {
        if (a.terms.empty() || b.terms.empty()) {
            const double factor = a.terms.empty() ? a.constant : b.constant;
            return scaled(a.terms.empty() ? std::move(b) : std::move(a), factor);
        }
        Term term = term_of(std::move(a));
        Term other = term_of(std::move(b));
        term.coefficient *= other.coefficient;
        for (Factor& factor : other.factors) {
            const auto place =
                std::find_if(term.factors.begin(), term.factors.end(),
                             [&](const Factor& own) { return own.key.exact == factor.key.exact; });
            if (place == term.factors.end()) {
                term.factors.push_back(std::move(factor));
            } else if (place->power == -factor.power) {
                term.factors.erase(place);
            } else {
                place->power += factor.power;
            }
        }
        return sum_of(std::move(term));
    }

    [[nodiscard]] Sum raised(Sum base, int exponent) const {
        if (base.terms.empty() || exponent == 0) {
            return constant(std::pow(base.constant, exponent));
        }
        Term term = term_of(std::move(base));
        term.coefficient = std::pow(term.coefficient, exponent);
        for (Factor& factor : term.factors) {
            // A tower of squares would overflow the count, and any number with it.
            if (std::abs(factor.power) > 1'000) {
                return constant(kInfinity);
            }
            factor.power *= exponent;
        }
        return sum_of(std::move(term));
    }

    [[nodiscard]] Sum power(Sum base, Sum exponent) const {
        double coefficient = 1.0;
        if (exponent.terms.empty()) {
            const double value = exponent.constant;
            if (is_whole_power(value)) {
                return raised(std::move(base), static_cast<int>(value));
            }
            if (rules_.has_roots && std::abs(value) == 0.5) {
                return raised(function(Op::Sqrt, std::move(base)), value > 0.0 ? 1 : -1);
            }
            coefficient = std::pow(take_scale(base, false), value);
            if (const Factor* root = sole_factor(base); root != nullptr && root->op == Op::Sqrt &&
                                                        base.constant == 0.0 &&
                                                        base.terms[0].coefficient > 0.0) {
                return scaled(power(*root->first, scaled(std::move(exponent), 0.5)), coefficient);
            }
        }
        return sum_of(coefficient, function_of(Op::Pow, std::move(base),
                                               std::make_shared<const Sum>(std::move(exponent))));
    }

    /// max(c·u + d, v) is c·max(u, (v - d)/c) + d, but a hinge at 0 stays as people write it.
    [[nodiscard]] Sum kink(Op op, Sum first, Sum second) const {
        const bool is_hinge = second.terms.empty() && second.constant == 0.0;
        const double offset = is_hinge ? 0.0 : std::exchange(first.constant, 0.0);
        const double scale = take_scale(first, false);
        second = scaled(added(std::move(second), constant(-offset)), 1.0 / scale);
        second.fixed = is_hinge;
        const auto other = std::make_shared<const Sum>(std::move(second));
        return added(sum_of(scale, function_of(op, std::move(first), other)), constant(offset));
    }

    [[nodiscard]] Sum function(Op op, Sum operand) const {
        if (const Factor* inner = sole_factor(operand);
            op == Op::Exp && inner != nullptr && inner->op == Op::Log &&
            is_whole_power(operand.terms[0].coefficient)) {
            return scaled(raised(*inner->first, static_cast<int>(operand.terms[0].coefficient)),
                          std::exp(operand.constant));
        }
        if (const Factor* inner = sole_factor(operand);
            op == Op::Sqrt && rules_.has_powers && inner != nullptr &&
            (inner->op == Op::Sqrt || is_plain_power(*inner)) && operand.constant == 0.0 &&
            operand.terms[0].coefficient > 0.0) {
            Sum exponent =
                inner->op == Op::Sqrt ? Sum{0.25, {}, true} : scaled(*inner->second, 0.5);
            return scaled(power(*inner->first, std::move(exponent)),
                          std::sqrt(operand.terms[0].coefficient));
        }
        double coefficient = 1.0;
        double offset = 0.0;
        const Parity parity = describe(op).parity;
        if (parity != Parity::None && operand.terms.front().coefficient < 0.0) {
            operand = scaled(std::move(operand), -1.0);
            coefficient = parity == Parity::Odd ? -1.0 : 1.0;
        }
        if (op == Op::Sin || op == Op::Cos) {
            // The smallest phase, so that one which is 0 but for a quarter turn can be dropped.
            const double turn = rules_.trades_waves ? 0.5 * kPi : kPi;
            const double turns = std::nearbyint(operand.constant / turn);
            operand.constant -= turns * turn;
            const double quarters = std::fmod(turns * (rules_.trades_waves ? 1.0 : 2.0), 4.0);
            const double place = std::fmod(quarters + (op == Op::Cos ? 5.0 : 4.0), 4.0);
            op = place == 0.0 || place == 2.0 ? Op::Sin : Op::Cos;
            coefficient *= place < 2.0 ? 1.0 : -1.0;
        } else if (op == Op::Exp && std::abs(operand.constant) < rules_.largest_shift) {
            coefficient = std::exp(std::exchange(operand.constant, 0.0));
        } else if (describe(op).degree != 0.0 || op == Op::Step) {
            coefficient *= value_of(op, take_scale(operand, false));
        } else if (op == Op::Log) {
            offset = std::log(take_scale(operand, false));
            if (const Factor* inner = sole_factor(operand);
                inner != nullptr && inner->op == Op::Exp && operand.constant == 0.0 &&
                operand.terms[0].coefficient > 0.0) {
                return added(*inner->first, constant(offset));
            }
            if (const Factor* inner = sole_factor(operand);
                inner != nullptr && (inner->op == Op::Sqrt || is_plain_power(*inner)) &&
                operand.constant == 0.0 && operand.terms[0].coefficient > 0.0) {
                const double exponent = inner->op == Op::Sqrt ? 0.5 : inner->second->constant;
                if (exponent != std::round(exponent)) {
                    return added(scaled(function(op, *inner->first), exponent), constant(offset));
                }
            }
        }
        return added(sum_of(coefficient, function_of(op, std::move(operand))), constant(offset));
    }

    Rules rules_;
};

}  // namespace

Key Sum::key() const {
    Key whole{
        fixed && terms.empty() ? bits_of(constant) : static_cast<std::uint64_t>(constant != 0.0),
        bits_of(constant + 0.0)};
    for (const Term& term : terms) {
        whole = join(join(whole, term.key), {0, bits_of(term.coefficient)});
    }
    return whole;
}

bool has_unit_operand(const Factor& factor) {
    const Op op = factor.op;
    return op == Op::Add || describe(op).degree != 0.0 || op == Op::Log || describe(op).breaks() ||
           is_plain_power(factor);
}

Term under_one_root(Term term) {
    const auto roots = std::stable_partition(
        term.factors.begin(), term.factors.end(),
        [](const Factor& factor) { return factor.op != Op::Sqrt || std::abs(factor.power) != 1; });
    const bool all_below =
        std::all_of(roots, term.factors.end(), [](const Factor& root) { return root.power < 0; });
    const Algebra algebra({0.0, false, true, false});
    Sum inside = constant(1.0);
    for (auto root = roots; root != term.factors.end(); ++root) {
        inside = algebra({root->power > 0 || all_below ? Op::Mul : Op::Div}, std::move(inside),
                         *root->first);
    }
    term.factors.erase(roots, term.factors.end());
    term.factors.push_back(function_of(Op::Sqrt, std::move(inside)));
    term.factors.back().power = all_below ? -1 : 1;
    return term;
}

std::optional<Term> with_coefficient_in_shift(const Term& term) {
    const auto shifted = std::find_if(
        term.factors.begin(), term.factors.end(),
        [](const Factor& factor) { return factor.op == Op::Exp && factor.first->constant != 0.0; });
    if (shifted == term.factors.end() || std::abs(term.coefficient) == 1.0 ||
        !std::isfinite(term.coefficient)) {
        return std::nullopt;
    }
    Term unit = term;
    unit.coefficient = std::copysign(1.0, term.coefficient);
    unit.factors[shifted - term.factors.begin()] = function_of(
        Op::Exp, added(*shifted->first, constant(std::log(std::abs(term.coefficient)))));
    return unit;
}

Sum from_expression(const Expression& expression, const Rules& rules) {
    return fold<Sum>(expression, Algebra(rules));
}

}  // namespace cfr::normal
