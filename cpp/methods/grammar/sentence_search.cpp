#include "methods/grammar/sentence_search.hpp"

namespace cfr::grammar {

Prices description_prices(const Objective& objective, std::optional<double> sigma) {
    Prices prices = kTreePrices;
    prices.criterion = Criterion::DescriptionLength;
    prices.sigma = objective.factor == cfr::Factor::OverDy ? 1.0 : sigma;
    return prices;
}

Grammar make_grammar(const Data& data, const Options& options) {
    const auto positive = (data.box.low > 0.0).eval();
    const std::vector<bool> flags(positive.begin(), positive.end());
    return {options.has_inputs, options.kinds, data.varying_inputs(), flags, options.most_length};
}

Candidates best_ranked(const std::vector<double>& ranks, Index count, double bar,
                       const Batch& batch) {
    RowList order = row_range(0, length(ranks));
    const auto end = order.begin() + std::min(count, length(order));
    std::partial_sort(order.begin(), end, order.end(), [&](Index a, Index b) {
        return std::pair(ranks[a], a) < std::pair(ranks[b], b);
    });
    Candidates best;
    for (auto place = order.begin(); place != end && ranks[*place] <= bar; ++place) {
        best.push_back(batch(*place));
    }
    return best;
}

SentenceSearch::SentenceSearch(const Problem& problem, const SearchOptions& search,
                               const Options& options)
    : TreeSearch(problem, search, description_prices(problem.objective, options.sigma)),
      settings(options),
      grammar(make_grammar(problem.data(), options)) {}

void SentenceSearch::examine(Candidates& candidates, double bar, const Budget& budget) {
    share_out(length(candidates), budget, [&](Index i, const Context& context) {
        fit(candidates[i], kWithRestarts, context.on(problem().screening()));
        fit(candidates[i], kOnSample, context);
    });
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const auto& a, const auto& b) { return a.rank < b.rank; });
    const auto is_below = [&](const RankedSentence& each) { return each.rank < bar; };
    const Index below = std::count_if(candidates.begin(), candidates.end(), is_below);
    std::vector<Tree> trees(std::min(kOfferedAtOnce, below));
    share_out(length(trees), budget, [&](Index i, const Context& context) {
        fit(candidates[i], kBeforeOffering, context);
        trees[i] = to_judged_tree(candidates[i], context);
    });
    offer_all(trees);
}

void SentenceSearch::list(Index count, const Batch& batch, const Budget& budget) {
    if (!settings.listing) {
        return;
    }
    const double bytes = kVisitBytes + sizeof(Node) * real(grammar.most_length);
    const Index room = room_for(kPackedShare, bytes, length(visits_) + count) - length(visits_);
    listing_full_ = listing_full_ || room < count;
    std::vector<Visit> fresh(room);
    std::vector<std::uint64_t> hashes(fresh.size());
    // Each has its own stream and no count of the work, so that a list doesn't change the search.
    parallel_for(length(fresh), options().threads, [&](Index i) {
        if (budget.expired()) {
            return;
        }
        RankedSentence copy = batch(i);
        hashes[i] = hash_of(copy.sentence);
        const OwnContext context(problem(), budget, Random(options().seed, hashes[i]));
        fit(copy, kForListing, context);
        const bool fitted = copy.rank < kInfinity;
        fresh[i] = {length_of(copy.sentence), copy.tree.expression,
                    fitted ? loss_of(copy.tree, context) : kInfinity,
                    fitted ? description_length(copy.tree, context).total() : kInfinity};
    });
    for (Index i = 0; i < length(fresh) && !fresh[i].expression.nodes.empty(); ++i) {
        const auto [place, is_new] = listed_.emplace(hashes[i], length(visits_));
        if (is_new) {
            visits_.push_back(std::move(fresh[i]));
        } else if (const Visit old = visits_[place->second];
                   fresh[i].loss < old.loss && pack(fresh[i]).size() == pack(old).size()) {
            visits_.replace(place->second, std::move(fresh[i]));
        }
    }
}

void SentenceSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.within(visited_, 0.0, 1e18);
    archive(cramped_, listing_full_, listed_);
    visits_.persist(archive, [](const Visit&) { return true; });
    for (const auto& [hash, place] : listed_) {
        archive.require(place < length(visits_));
    }
}

}  // namespace cfr::grammar
