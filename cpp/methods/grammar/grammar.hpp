#pragma once

// The grammar's sentences are its models. A sentence is a sum of terms, each with a coefficient,
// plus an intercept. A term is a product of inputs and factors. All lists are sorted, so that each
// model has one form.

#include <array>

#include "expression/expression.hpp"

namespace cfr::grammar {

/// It lists inputs, as often as their powers say.
using Monomial = std::vector<std::int32_t>;

inline void persist_monomial(Monomial& monomial, Archive& archive) {
    archive(monomial);
    for (const std::int32_t input : monomial) {
        archive.require(0 <= input && input < archive.inputs);
    }
}

/// One of these stands inside a factor. m is a monomial and p a fitted parameter.
enum class Inside : std::uint8_t {
    SumAndOne,    ///< p·m + ... + 1
    SumAndPhase,  ///< p·m + ... + p
    Product,      ///< p·m. Two of these with one m would be one.
    Base,         ///< A positive input, with a fitted exponent
};

struct FactorKind {
    std::string_view name;
    Op op;
    Inside inside;
    bool absolute;  ///< The function is of the inside's absolute value

    /// The length of a factor beyond that of its p·m + parts.
    [[nodiscard]] constexpr Index overhead() const {
        if (inside == Inside::Base || inside == Inside::Product) {
            return inside == Inside::Base ? -1 : 0;
        }
        return absolute || op == Op::Div ? 3 : 2;
    }
    [[nodiscard]] constexpr bool holds_sum() const {
        return inside == Inside::SumAndOne || inside == Inside::SumAndPhase;
    }
};

inline constexpr std::array<FactorKind, 6> kFactorKinds{{
    {"inverse", Op::Div, Inside::SumAndOne, false},
    {"log", Op::Log, Inside::SumAndOne, true},
    {"exp", Op::Exp, Inside::Product, false},
    {"cos", Op::Cos, Inside::SumAndPhase, false},
    {"sqrt", Op::Sqrt, Inside::SumAndOne, true},
    {"power", Op::Pow, Inside::Base, false},
}};

/// This is one p·m. A weight or a phase that has no value yet is NaN.
struct Part {
    Monomial monomial;
    double weight = kNaN;

    void persist(Archive& archive) {
        persist_monomial(monomial, archive);
        archive(weight);
        archive.require(!monomial.empty());
    }
};

struct Factor {
    std::uint8_t kind = 0;  ///< In `kFactorKinds`
    std::vector<Part> parts;
    double phase = kNaN;

    void persist(Archive& archive) {
        archive.within(kind, 0, kFactorKinds.size() - 1);
        archive(parts);
        archive.require(kFactorKinds[kind].holds_sum() ? !parts.empty() : parts.size() == 1);
        if (kFactorKinds[kind].inside == Inside::SumAndPhase) {
            archive(phase);
        }
    }
};

struct Term {
    Monomial monomial;
    std::vector<Factor> factors;

    void persist(Archive& archive) {
        persist_monomial(monomial, archive);
        archive(factors);
    }
};

struct Sentence {
    std::vector<Term> terms;

    void persist(Archive& archive) { archive(terms); }
};

/// It says which factors there are, and on which inputs.
struct Grammar {
    bool has_inputs = true;  ///< As factors of a term. Inside other factors they always stand.
    std::vector<std::uint8_t> kinds;
    std::vector<Index> inputs;
    std::vector<bool> positive;  ///< By column
    Index most_length = 0;
};

/// Every operator, input and parameter counts: p·x + p has 5. A term's length includes its plus.
Index length_of(const Term& term);
Index length_of(const Sentence& sentence);

/// Sorts, and says whether the result is free of repeats that would fit no more than one of them.
bool put_in_order(Term& term);
bool put_in_order(Sentence& sentence);

/// These hash the structure alone, which must be in order.
std::uint64_t hash_of(const Term& term);
std::uint64_t hash_of(const Sentence& sentence);

/// Makes each term that has one more input or one more shortest factor than this one, in order.
/// The empty term grows into the shortest ones. Only those of the given lengths are made.
std::vector<Term> grown(const Term& term, const Grammar& grammar, const std::vector<Index>& inputs,
                        Index shortest, Index longest);

/// Makes each term that has one piece less, or a factor of another kind in a piece's place.
std::vector<Term> varied(const Term& term, const Grammar& grammar);

}  // namespace cfr::grammar
