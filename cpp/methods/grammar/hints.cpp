#include "methods/grammar/beam.hpp"

namespace cfr::grammar {
namespace {

template <class Item>
std::vector<Item> strongest(std::vector<std::pair<double, Item>> weighed, Index count) {
    const auto end = weighed.begin() + std::min(count, length(weighed));
    std::partial_sort(weighed.begin(), end, weighed.end(), std::greater<>());
    std::vector<Item> items;
    std::transform(weighed.begin(), end, std::back_inserter(items),
                   [](auto& entry) { return std::move(entry.second); });
    return items;
}

/// The fall in the sum of squares if this column were fitted to the residuals.
template <class Column>
double gain(const Column& column, const Array& residuals) {
    const double spread = column.square().sum() - square(column.sum()) / real(column.size());
    const double value = square((column * residuals).sum()) / spread;
    return std::isfinite(value) ? value : 0.0;
}

}  // namespace

Hints hints_for(const RankedSentence& candidate, const Grammar& grammar, const Context& context) {
    TreeFitting fitting(candidate.tree, context, Precision::Fast);
    const Array residuals =
        fitting.squares.at(fitting.start).residuals * context.loss().response().root_weight;
    const TreeTable& table = context.rows.table();
    const auto raw = [&](Index input) { return table.full.col(input).array(); };
    Hints hints{grammar.inputs, {}};

    if (length(grammar.inputs) > kMostInputs) {
        std::vector<std::pair<double, Index>> weighed;
        const std::vector<Index> used = candidate.tree.expression.used_inputs();
        for (const Index input : grammar.inputs) {
            const auto centred = raw(table.inputs() + input);
            const double own = gain(centred, residuals) + gain(centred.square(), residuals);
            const bool is_used = std::binary_search(used.begin(), used.end(), input);
            weighed.emplace_back(is_used ? kInfinity : own * kGainNoise.draw(context.random),
                                 input);
        }
        context.effort.spend(real(residuals.size() * length(weighed)));
        hints.inputs = strongest(std::move(weighed), kMostInputs);
        std::sort(hints.inputs.begin(), hints.inputs.end());
    }

    std::vector<std::pair<double, Monomial>> weighed;
    const Monomial inputs(hints.inputs.begin(), hints.inputs.end());
    Array pair;
    for (std::size_t i = 0; grammar.has_inputs && i < inputs.size(); ++i) {
        for (std::size_t j = i; j < inputs.size(); ++j) {
            pair = raw(inputs[i]) * raw(inputs[j]);
            weighed.push_back({gain(pair, residuals), {inputs[i], inputs[j]}});
            for (std::size_t k = j; k < inputs.size(); ++k) {
                weighed.push_back(
                    {gain(pair * raw(inputs[k]), residuals), {inputs[i], inputs[j], inputs[k]}});
            }
        }
    }
    context.effort.spend(real(length(weighed)) * (0.25 * real(residuals.size()) + 50.0));
    hints.monomials = strongest(std::move(weighed), kHintedMonomials);
    return hints;
}

}  // namespace cfr::grammar
