#include "methods/grammar/grammar.hpp"

#include <algorithm>
#include <utility>

#include "core/random.hpp"

namespace cfr::grammar {
namespace {

constexpr Index kInputLength = 2;  // With its product sign

/// Of p·m +.
constexpr Index part_length(Index inputs) { return 2 + kInputLength * inputs; }

/// Of a factor without its parts, and with its product sign.
constexpr Index frame_length(std::uint8_t kind) { return 1 + kFactorKinds[kind].overhead(); }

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

}  // namespace

Index length_of(const Term& term) {
    Index total = part_length(length(term.monomial));
    for (const Factor& factor : term.factors) {
        total += frame_length(factor.kind);
        for (const Part& part : factor.parts) {
            total += part_length(length(part.monomial));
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

std::vector<Term> grown(const Term& term, const Grammar& grammar, const std::vector<Index>& inputs,
                        Index shortest, Index longest) {
    std::vector<Term> children;
    const Index own = length_of(term);
    const auto add = [&](Index more, const auto& change) {
        if (shortest <= own + more && own + more <= longest) {
            add_changed(term, change, children);
        }
    };
    for (const Index column : inputs) {
        const auto input = static_cast<std::int32_t>(column);
        if (grammar.has_inputs) {
            add(kInputLength, [&](Term& child) { child.monomial.push_back(input); });
        }
        for (const std::uint8_t kind : grammar.kinds) {
            if (kFactorKinds[kind].inside != Inside::Base || grammar.positive[input]) {
                add(frame_length(kind) + part_length(1),
                    [&](Term& child) { child.factors.push_back({kind, {{{input}}}}); });
            }
        }
        for (std::size_t f = 0; f < term.factors.size(); ++f) {
            const FactorKind& kind = kFactorKinds[term.factors[f].kind];
            if (kind.holds_sum()) {
                add(part_length(1),
                    [&](Term& child) { child.factors[f].parts.push_back({{input}}); });
            }
            for (std::size_t p = 0; kind.inside != Inside::Base && p < term.factors[f].parts.size();
                 ++p) {
                add(kInputLength, [&](Term& child) {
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

}  // namespace cfr::grammar
