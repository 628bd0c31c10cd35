#include "methods/grammar/counting.hpp"

namespace cfr::grammar {
namespace {

/// The coefficients of a power series count the ways to make each length.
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

/// Counts the sets of the items, or with `repeats` the multisets, including the empty one.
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

/// Leaves out the empty collection, and makes each other one longer by `more`.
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

Series count_monomials(const Grammar& grammar) {
    return collections(only(real(length(grammar.inputs)), 2, grammar.most_length + 1), true);
}

}  // namespace

std::vector<double> count_terms(const Grammar& grammar) {
    const Index size = grammar.most_length + 1;
    const Series monomials = count_monomials(grammar);
    const Series parts = lengthened(monomials, 2);
    const Series nothing = only(1.0, 0, size);
    Series terms = grammar.has_inputs ? monomials : nothing;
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
    return lengthened(product(terms, others), 2);
}

std::vector<double> count_sentences(const Grammar& grammar) {
    Series fitted = count_terms(grammar);
    const Series bare =
        grammar.has_inputs ? lengthened(count_monomials(grammar), 2) : Series(fitted.size());
    std::transform(fitted.begin(), fitted.end(), bare.begin(), fitted.begin(), std::minus<>());
    Series sentences = product(collections(bare, false), collections(fitted, true));
    sentences.insert(sentences.begin(), 0.0);  // For the intercept
    sentences.pop_back();
    return sentences;
}

}  // namespace cfr::grammar
