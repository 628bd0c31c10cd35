#include "methods/grammar/grammar.hpp"

#include "core/random.hpp"

namespace cfr::grammar {
namespace {

constexpr Index kInputLength = 2;  // With its product sign

/// This is the length of p·m +.
constexpr Index part_length(Index inputs) { return 2 + kInputLength * inputs; }

/// This is the length of a factor without its parts, and with its product sign.
constexpr Index frame_length(std::uint8_t kind) { return 1 + kFactorKinds[kind].overhead(); }

template <class Items, class Hash>
std::uint64_t combined(std::uint64_t hash, const Items& items, const Hash& hash_each) {
    for (const auto& item : items) {
        hash = combine(hash, hash_each(item));
    }
    return hash;
}

std::uint64_t hash_monomial(const Monomial& monomial) {
    return mix(combined(1, monomial, [](std::int32_t input) { return input; }));
}

std::uint64_t hash_factor(const Factor& factor) {
    const auto hash_part = [](const Part& part) { return hash_monomial(part.monomial); };
    return mix(combined(2 + factor.kind, factor.parts, hash_part));
}

bool put_in_order(Factor& factor) {
    auto& parts = factor.parts;
    for (Part& part : parts) {
        std::sort(part.monomial.begin(), part.monomial.end());
    }
    std::sort(parts.begin(), parts.end(),
              [](const Part& a, const Part& b) { return a.monomial < b.monomial; });
    const auto repeats = [](const Part& a, const Part& b) { return a.monomial == b.monomial; };
    return std::adjacent_find(parts.begin(), parts.end(), repeats) == parts.end();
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
              [](const Factor& a, const Factor& b) { return hash_factor(a) < hash_factor(b); });
    const auto merges = [](const Factor& a, const Factor& b) {
        return !kFactorKinds[a.kind].holds_sum() && hash_factor(a) == hash_factor(b);
    };
    const auto absorbs = [&](const Factor& factor) {
        const std::int32_t input = factor.parts[0].monomial[0];
        return kFactorKinds[factor.kind].inside == Inside::Base &&
               std::binary_search(term.monomial.begin(), term.monomial.end(), input);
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
    return mix(combined(hash_monomial(term.monomial), term.factors, hash_factor));
}

std::uint64_t hash_of(const Sentence& sentence) {
    return combined(0, sentence.terms, [](const Term& term) { return hash_of(term); });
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
            const Index parts = kind.inside == Inside::Base ? 0 : length(term.factors[f].parts);
            for (Index p = 0; p < parts; ++p) {
                add(kInputLength, [&](Term& child) {
                    child.factors[f].parts[p].monomial.push_back(input);
                    child.factors[f].parts[p].weight = kNaN;
                });
            }
        }
    }
    return children;
}

std::vector<Term> varied(const Term& term, const Grammar& grammar) {
    std::vector<Term> children;
    const auto add = [&](const auto& change) { add_changed(term, change, children); };
    // A piece is removed, and then each kind of factor of its parts takes its place.
    const auto replace = [&](const auto& remove, std::vector<Part> parts) {
        add(remove);
        std::for_each(parts.begin(), parts.end(), [](Part& part) { part.weight = kNaN; });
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
                    child.factors[f].parts[p].weight = kNaN;
                });
            }
        }
    }
    return children;
}

}  // namespace cfr::grammar
