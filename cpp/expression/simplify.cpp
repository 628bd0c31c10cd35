#include "expression/simplify.hpp"

#include "expression/normal_form.hpp"

namespace cfr {
namespace {

/// Writes a normal form out in postfix.
class Writer {
public:
    Writer(const Language& language, Purpose purpose) : language_(language), purpose_(purpose) {}

    Expression write(const normal::Sum& whole) && {
        out_.nodes.reserve(64);
        sum(whole, false);
        return std::move(out_);
    }

private:
    void put(Op op) { out_.nodes.push_back({op}); }
    void put(double value, bool fixed) { out_.nodes.push_back({Op::Constant, 0, value, fixed}); }

    void sum(const normal::Sum& sum, bool unit_lead) {
        const auto& terms = sum.terms;
        if (terms.empty()) {
            put(sum.constant, sum.fixed);
            return;
        }
        const bool subtracts = language_.has(Op::Sub);
        // Something positive goes first, so that no minus sign stands alone.
        const auto positive = std::find_if(terms.begin(), terms.end(),
                                           [](const auto& t) { return t.coefficient > 0.0; });
        const bool constant_leads = subtracts && positive == terms.end() && sum.constant > 0.0;
        const auto opener = positive == terms.end() ? terms.begin() : positive;
        const auto is_bare = [&](auto term) { return unit_lead && term == terms.begin(); };
        constant_leads ? put(sum.constant, false) : term(*opener, 1.0, is_bare(opener));
        for (auto next = terms.begin(); next != terms.end(); ++next) {
            if (constant_leads || next != opener) {
                const bool minus = subtracts && next->coefficient < 0.0;
                term(*next, minus ? -1.0 : 1.0, is_bare(next));
                put(minus ? Op::Sub : Op::Add);
            }
        }
        if (!constant_leads && sum.constant != 0.0) {
            const bool minus = subtracts && sum.constant < 0.0;
            put(minus ? -sum.constant : sum.constant, false);
            put(minus ? Op::Sub : Op::Add);
        }
    }

    /// A bare term's coefficient is ±1, and must stay so.
    void term(const normal::Term& term, double sign, bool bare) {
        const auto is_root = [](const normal::Factor& f) {
            return f.op == Op::Sqrt && std::abs(f.power) == 1;
        };
        if (purpose_ == Purpose::Printing &&
            std::count_if(term.factors.begin(), term.factors.end(), is_root) > 1) {
            this->term(normal::under_one_root(term), sign, bare);
            return;
        }
        if (const auto shifted = purpose_ == Purpose::Printing
                                     ? normal::with_coefficient_in_shift(term)
                                     : std::nullopt) {
            this->term(*shifted, sign, bare);
            return;
        }
        const double coefficient = sign * term.coefficient;
        const bool unit = std::abs(coefficient) == 1.0 && (bare || purpose_ == Purpose::Printing);
        // Without division, a divisor is a negative power.
        const bool divides = language_.has(Op::Div) || !language_.has(Op::Pow);
        const auto is_above = [&](const normal::Factor& f) { return f.power > 0 || !divides; };
        const bool has_numerator = std::any_of(term.factors.begin(), term.factors.end(), is_above);
        const bool hidden = unit && has_numerator && (coefficient > 0.0 || language_.has(Op::Neg));
        if (!hidden) {
            put(coefficient, unit);
        }
        bool started = !hidden;
        for (const normal::Factor& each : term.factors) {
            if (is_above(each)) {
                power(each, each.power);
                if (started || coefficient < 0.0) {
                    put(started ? Op::Mul : Op::Neg);
                }
                started = true;
            }
        }
        int divisors = 0;
        for (const normal::Factor& each : term.factors) {
            if (!is_above(each)) {
                power(each, -each.power);
                if (++divisors > 1) {
                    put(Op::Mul);
                }
            }
        }
        if (divisors > 0) {
            put(Op::Div);
        }
    }

    void power(const normal::Factor& base, int exponent) {
        if (exponent == 1) {
            factor(base);
        } else if (language_.has(Op::Pow) && (exponent != 2 || !language_.has(Op::Square))) {
            factor(base);
            put(exponent, true);
            put(Op::Pow);
        } else if (exponent % 2 == 0 && language_.has(Op::Square)) {
            power(base, exponent / 2);
            put(Op::Square);
        } else {
            power(base, exponent - 1);
            factor(base);
            put(Op::Mul);
        }
    }

    void factor(const normal::Factor& factor) {
        if (factor.op == Op::Variable) {
            out_.nodes.push_back({Op::Variable, static_cast<std::int32_t>(factor.input)});
            return;
        }
        sum(*factor.first, normal::has_unit_operand(factor));
        if (factor.second) {
            sum(*factor.second, false);
        }
        if (factor.op != Op::Add) {
            put(factor.op);
        }
    }

    const Language& language_;
    Purpose purpose_;
    Expression out_;
};

}  // namespace

Canonical simplify(const Expression& expression, const Language& language, Purpose purpose) {
    // A fit finds exp(a·x + c) far easier than exp(c)·exp(a·x) if x is far from 0.
    const normal::Sum form =
        normal::from_expression(expression, {purpose == Purpose::Fitting ? 3.0 : 50.0,
                                             language.has(Op::Sin) && language.has(Op::Cos),
                                             language.has(Op::Sqrt), language.has(Op::Pow)});
    return {Writer(language, purpose).write(form), form.key().shape};
}

Expression without_idle_constants(const Expression& expression, const Language& language) {
    return fold<Expression>(expression, [&](const Node& node, Expression a, Expression b) {
        const auto is = [](const Expression& operand, double value) {
            return operand.size() == 1 && operand.nodes[0].op == Op::Constant &&
                   operand.nodes[0].value == value;
        };
        const Op op = node.op;
        if (((op == Op::Add || op == Op::Sub) && is(b, 0.0)) ||
            ((op == Op::Mul || op == Op::Div || op == Op::Pow) && is(b, 1.0))) {
            return a;
        }
        if ((op == Op::Add && is(a, 0.0)) || (op == Op::Mul && is(a, 1.0))) {
            return b;
        }
        if (language.has(Op::Neg) &&
            ((op == Op::Sub && is(a, 0.0)) || (op == Op::Mul && is(a, -1.0)))) {
            return apply(Op::Neg, std::move(b));
        }
        a.nodes.insert(a.nodes.end(), b.nodes.begin(), b.nodes.end());
        a.nodes.push_back(node);
        return a;
    });
}

}  // namespace cfr
