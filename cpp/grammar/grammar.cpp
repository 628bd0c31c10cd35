#include "grammar/grammar.hpp"

#include <algorithm>
#include <utility>

#include "core/random.hpp"

namespace cfr::grammar {
namespace {

std::uint64_t combine(std::uint64_t hash, std::uint64_t more) {
    return mix(hash + 0x9e3779b97f4a7c15U) ^ more;
}

std::uint64_t hash_of(const Monomial& monomial) {
    std::uint64_t hash = 1;
    for (const std::int32_t input : monomial) {
        hash = combine(hash, input);
    }
    return mix(hash);
}

std::uint64_t hash_of(const Factor& factor) {
    std::uint64_t hash = 2 + factor.kind;
    for (const Part& part : factor.parts) {
        hash = combine(hash, hash_of(part.monomial));
    }
    return mix(hash);
}

bool put_in_order(Factor& factor) {
    auto& parts = factor.parts;
    for (Part& part : parts) {
        std::sort(part.monomial.begin(), part.monomial.end());
    }
    std::sort(parts.begin(), parts.end(),
              [](const Part& a, const Part& b) { return a.monomial < b.monomial; });
    return std::adjacent_find(parts.begin(), parts.end(), [](const Part& a, const Part& b) {
               return a.monomial == b.monomial;
           }) == parts.end();
}

template <class Change>
void add_changed(Term term, const Change& change, std::vector<Term>& children) {
    change(term);
    if ((!term.monomial.empty() || !term.factors.empty()) && grammar::put_in_order(term)) {
        children.push_back(std::move(term));
    }
}

template <class Items>
void erase_at(Items& items, std::size_t position) {
    items.erase(items.begin() + position);
}

/// Ways to make each length, as the coefficients of a power series.
using Series = std::vector<double>;

Series product(const Series& a, const Series& b) {
    Series result(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; i + j < a.size(); ++j) {
            result[i + j] += a[i] * b[j];
        }
    }
    return result;
}

/// The sets, or with `repeats` the multisets, of the items that a series counts. The empty one too.
Series collections(const Series& items, bool repeats) {
    Series result(items.size());
    result[0] = 1.0;
    for (std::size_t size = 1; size < items.size(); ++size) {
        Series choices(items.size());
        double ways = 1.0;
        for (std::size_t count = 0; count * size < items.size() && ways > 0.0; ++count) {
            choices[count * size] = ways;
            const auto taken = static_cast<double>(count);
            ways = ways * (items[size] + (repeats ? taken : -taken)) / (taken + 1.0);
        }
        result = product(result, choices);
    }
    return result;
}

/// Without the empty collection, and each longer by `more`.
Series lengthened(const Series& series, Index more) {
    Series result(series.size());
    for (Index i = 1; i + more < length(series) && i < length(series); ++i) {
        result[i + more] = series[i];
    }
    return result;
}

Series only(double count, Index at, Index size) {
    Series series(size);
    series[std::min(at, size - 1)] = at < size ? count : 0.0;
    return series;
}

}  // namespace

Index length_of(const Term& term) {
    Index total = 2 + 2 * length(term.monomial);
    for (const Factor& factor : term.factors) {
        total += 1 + kFactorKinds[factor.kind].overhead();
        for (const Part& part : factor.parts) {
            total += 2 + 2 * length(part.monomial);
        }
    }
    return total;
}

Index length_of(const Sentence& sentence) {
    Index total = 1;
    for (const Term& term : sentence.terms) {
        total += length_of(term);
    }
    return total;
}

bool put_in_order(Term& term) {
    auto& factors = term.factors;
    std::sort(term.monomial.begin(), term.monomial.end());
    if (!std::all_of(factors.begin(), factors.end(),
                     [](Factor& factor) { return put_in_order(factor); })) {
        return false;
    }
    std::sort(factors.begin(), factors.end(),
              [](const Factor& a, const Factor& b) { return hash_of(a) < hash_of(b); });
    const auto merges = [](const Factor& a, const Factor& b) {
        return !kFactorKinds[a.kind].holds_sum() && hash_of(a) == hash_of(b);
    };
    const auto absorbs = [&](const Factor& factor) {
        return kFactorKinds[factor.kind].inside == Inside::Base &&
               std::binary_search(term.monomial.begin(), term.monomial.end(),
                                  factor.parts[0].monomial[0]);
    };
    return std::adjacent_find(factors.begin(), factors.end(), merges) == factors.end() &&
           std::none_of(factors.begin(), factors.end(), absorbs);
}

bool put_in_order(Sentence& sentence) {
    auto& terms = sentence.terms;
    std::sort(terms.begin(), terms.end(),
              [](const Term& a, const Term& b) { return hash_of(a) < hash_of(b); });
    return std::adjacent_find(terms.begin(), terms.end(), [](const Term& a, const Term& b) {
               return a.factors.empty() && b.factors.empty() && a.monomial == b.monomial;
           }) == terms.end();
}

std::uint64_t hash_of(const Term& term) {
    std::uint64_t hash = hash_of(term.monomial);
    for (const Factor& factor : term.factors) {
        hash = combine(hash, hash_of(factor));
    }
    return mix(hash);
}

std::uint64_t hash_of(const Sentence& sentence) {
    std::uint64_t hash = 0;
    for (const Term& term : sentence.terms) {
        hash = combine(hash, hash_of(term));
    }
    return hash;
}

bool is_linear(const Sentence& sentence) {
    return std::all_of(sentence.terms.begin(), sentence.terms.end(),
                       [](const Term& term) { return term.factors.empty(); });
}

std::vector<Term> grown(const Term& term, const Grammar& grammar,
                        const std::vector<Index>& inputs) {
    std::vector<Term> children;
    const auto add = [&](const auto& change) { add_changed(term, change, children); };
    for (const Index column : inputs) {
        const auto input = static_cast<std::int32_t>(column);
        if (grammar.has_inputs) {
            add([&](Term& child) { child.monomial.push_back(input); });
        }
        for (const std::uint8_t kind : grammar.kinds) {
            if (kFactorKinds[kind].inside != Inside::Base || grammar.positive[input]) {
                add([&](Term& child) { child.factors.push_back({kind, {{{input}}}}); });
            }
        }
        for (std::size_t f = 0; f < term.factors.size(); ++f) {
            const FactorKind& kind = kFactorKinds[term.factors[f].kind];
            if (kind.holds_sum()) {
                add([&](Term& child) { child.factors[f].parts.push_back({{input}}); });
            }
            for (std::size_t p = 0; kind.inside != Inside::Base && p < term.factors[f].parts.size();
                 ++p) {
                add([&](Term& child) {
                    child.factors[f].parts[p].monomial.push_back(input);
                    child.factors[f].parts[p].weight = kUnset;
                });
            }
        }
    }
    return children;
}

std::vector<Term> varied(const Term& term, const Grammar& grammar) {
    std::vector<Term> children;
    const auto add = [&](const auto& change) { add_changed(term, change, children); };
    // With `remove` applied, and then with each kind of factor of these parts instead.
    const auto replace = [&](const auto& remove, std::vector<Part> parts) {
        add(remove);
        std::for_each(parts.begin(), parts.end(), [](Part& part) { part.weight = kUnset; });
        const Monomial& first = parts[0].monomial;
        for (const std::uint8_t kind : grammar.kinds) {
            const bool suits = kFactorKinds[kind].inside != Inside::Base ||
                               (first.size() == 1 && grammar.positive[first[0]]);
            if (suits && (parts.size() == 1 || kFactorKinds[kind].holds_sum())) {
                add([&](Term& child) {
                    remove(child);
                    child.factors.push_back({kind, parts});
                });
            }
        }
    };
    for (std::size_t i = 0; i < term.monomial.size(); ++i) {
        replace([&](Term& child) { erase_at(child.monomial, i); }, {{{term.monomial[i]}}});
    }
    if (term.monomial.size() > 1) {
        replace([&](Term& child) { child.monomial.clear(); }, {{term.monomial}});
    }
    for (std::size_t f = 0; f < term.factors.size(); ++f) {
        const std::vector<Part>& parts = term.factors[f].parts;
        replace([&](Term& child) { erase_at(child.factors, f); }, parts);
        for (std::size_t p = 0; p < parts.size(); ++p) {
            const Monomial& own = parts[p].monomial;
            if (grammar.has_inputs) {
                add([&](Term& child) {
                    erase_at(child.factors, f);
                    child.monomial.insert(child.monomial.end(), own.begin(), own.end());
                });
            }
            if (parts.size() > 1) {
                add([&](Term& child) { erase_at(child.factors[f].parts, p); });
            }
            for (std::size_t i = 0; own.size() > 1 && i < own.size(); ++i) {
                add([&](Term& child) {
                    erase_at(child.factors[f].parts[p].monomial, i);
                    child.factors[f].parts[p].weight = kUnset;
                });
            }
        }
    }
    return children;
}

std::vector<double> count_sentences(const Grammar& grammar) {
    const Index size = grammar.most_length + 1;
    const double inputs = real(length(grammar.inputs));
    const Series monomials = collections(only(inputs, 2, size), true);
    const Series parts = lengthened(monomials, 2);
    const Series nothing = only(1.0, 0, size);
    Series bare = grammar.has_inputs ? monomials : nothing;
    Series terms = bare;
    Series others = nothing;
    for (const std::uint8_t index : grammar.kinds) {
        const FactorKind& kind = kFactorKinds[index];
        if (kind.inside != Inside::Base) {
            const Series insides = kind.holds_sum() ? collections(parts, false) : parts;
            others = product(
                others, collections(lengthened(insides, 1 + kind.overhead()), kind.holds_sum()));
            continue;
        }
        // Each positive input stands either with a whole power or with a fitted one.
        terms = nothing;
        for (const Index input : grammar.inputs) {
            Series own = grammar.has_inputs ? collections(only(1.0, 2, size), true) : nothing;
            own[std::min<Index>(4, size - 1)] += grammar.positive[input] && size > 4 ? 1.0 : 0.0;
            terms = product(terms, own);
        }
    }
    Series fitted = lengthened(product(terms, others), 2);
    bare = lengthened(bare, 2);
    std::transform(fitted.begin(), fitted.end(), bare.begin(), fitted.begin(), std::minus<>());
    Series sentences = product(collections(bare, false), collections(fitted, true));
    sentences.insert(sentences.begin(), 0.0);  // For the intercept
    sentences.pop_back();
    return sentences;
}

}  // namespace cfr::grammar
