#include "methods/grammar/beam.hpp"

namespace cfr::grammar {
namespace {

/// The children of one parent that the pass hasn't built before.
struct Offspring {
    PackedList<RankedSentence> children;
    std::vector<std::pair<std::uint64_t, Index>> labels;  ///< The hash and the length of each
};

}  // namespace

BeamSearch::BeamSearch(const Problem& problem, const SearchOptions& search, const Options& options)
    : SentenceSearch(problem, search, options) {
    begin_pass();
}

void BeamSearch::begin_pass() {
    width_ = settings.beam_width.value_or(std::clamp(2 * width_, kFirstWidth, kWidest));
    layers_.assign(grammar.most_length + 1, {});
    layers_[longest_ = length_ = 1].waiting.push_back({});
    built_ = {};
    built_.insert(hash_of(Sentence{}));
    dropped_any_ = false;
}

double BeamSearch::share_done() const {
    if (length_ > grammar.most_length) {
        return settings.beam_width || !dropped_any_ ? 1.0 : 0.0;
    }
    return settings.beam_width ? real(longest_ - 1) / real(grammar.most_length) : 0.0;
}

void BeamSearch::explore(const Budget& budget) {
    if (length_ > grammar.most_length) {
        begin_pass();
    }
    longest_ = std::max(longest_, length_);
    std::vector<double>& ranks = layers_[length_].ranks;
    PackedList<RankedSentence> waiting = std::exchange(layers_[length_].waiting, {});
    const Index count = length(waiting);
    visited_ += real(count);
    std::vector<double> first_ranks(count, kInfinity);
    share_out(count, budget, [&](Index i, const Context& context) {
        RankedSentence candidate = waiting[i];
        fit(candidate, kFirstLook, context.on(problem().screening()));
        first_ranks[i] = candidate.rank;
        waiting.replace(i, std::move(candidate));
    });
    const Batch batch = [&](Index i) { return waiting[i]; };
    list(count, batch, budget);

    const auto bar = [&] { return length(ranks) < width_ ? kInfinity : ranks.back(); };
    const Index wanted = std::min(count, width_ + kSpareCandidates);
    const Index room = room_for(kUnpackedShare, kUnpackedBytes.at(real(length_)), wanted);
    cramped_ = cramped_ || room < wanted;
    Candidates candidates = best_ranked(first_ranks, room, bar() + kRestartGain, batch);
    examine(candidates, ranks.empty() ? kInfinity : ranks.front() + kOfferedWithin, budget);
    Index kept = 0;
    for (const RankedSentence& candidate : candidates) {
        if (length(ranks) >= width_ && !(candidate.rank < bar() - kLeastRankGain)) {
            break;
        }
        ranks.insert(std::upper_bound(ranks.begin(), ranks.end(), candidate.rank), candidate.rank);
        ranks.resize(std::min(length(ranks), width_));
        ++kept;
    }
    dropped_any_ = dropped_any_ || kept < count;
    candidates.resize(kept);
    grow(candidates, budget);
    const auto waits = [](const Layer& layer) { return !layer.waiting.empty(); };
    length_ = std::find_if(layers_.begin(), layers_.end(), waits) - layers_.begin();
}

void BeamSearch::grow(const Candidates& parents, const Budget& budget) {
    // The best parents come first, so it is their children that find room, and their values that a
    // child with several parents starts from.
    for (Index first = 0; first < length(parents); first += kParentsAtOnce) {
        std::vector<Offspring> families(std::min(kParentsAtOnce, length(parents) - first));
        share_out(length(families), budget, [&](Index i, const Context& context) {
            const RankedSentence& parent = parents[first + i];
            Offspring offspring;
            for (Sentence& sentence : children(parent, context)) {
                if (const std::uint64_t hash = hash_of(sentence); !built_.contains(hash)) {
                    offspring.labels.emplace_back(hash, length_of(sentence));
                    RankedSentence child{std::move(sentence), kInfinity, {}};
                    child.tree.variance = parent.tree.variance;
                    offspring.children.push_back(std::move(child));
                }
            }
            families[i] = std::move(offspring);
        });
        for (const Offspring& offspring : families) {
            const auto add = [](double sum, const Layer& one) { return sum + one.waiting.bytes(); };
            const double bytes = std::accumulate(layers_.begin(), layers_.end(), 0.0, add);
            if (bytes + built_.bytes() >= kPackedShare * settings.memory) {
                cramped_ = true;
                return;
            }
            for (Index i = 0; i < length(offspring.labels); ++i) {
                if (const auto [hash, own_length] = offspring.labels[i]; built_.insert(hash)) {
                    CFR_DCHECK(own_length < length(layers_));
                    layers_[own_length].waiting.push_back(offspring.children, i);
                }
            }
        }
    }
}

std::vector<Sentence> BeamSearch::children(const RankedSentence& parent,
                                           const Context& context) const {
    std::vector<Sentence> offspring;
    const Hints hints = hints_for(parent, grammar, context);
    const Index terms = length(parent.sentence.terms);
    const auto room_at = [&](Index position) {
        return grammar.most_length - length_ +
               (position < terms ? length_of(parent.sentence.terms[position]) : 0);
    };
    const auto add = [&](Index position, Term term) {
        if (length_of(term) <= room_at(position)) {
            Sentence child = parent.sentence;
            child.terms.resize(std::max(terms, position + 1));
            child.terms[position] = std::move(term);
            if (put_in_order(child)) {
                offspring.push_back(std::move(child));
            }
        }
    };
    for (Index position = 0; position <= terms; ++position) {
        for (Term& term : grown(position < terms ? parent.sentence.terms[position] : Term{},
                                grammar, hints.inputs, 0, room_at(position))) {
            add(position, std::move(term));
        }
    }
    for (Index position = 0; position < terms; ++position) {
        for (Term& term : varied(parent.sentence.terms[position], grammar)) {
            add(position, std::move(term));
        }
        std::vector<Term>& fewer = offspring.emplace_back(parent.sentence).terms;
        fewer.erase(fewer.begin() + position);
    }
    for (const Monomial& monomial : hints.monomials) {
        add(terms, {monomial, {}});
    }
    context.effort.spend(60.0 * real(length(offspring) * (length_ + 5)));
    return offspring;
}

void BeamSearch::persist(Archive& archive) {
    SentenceSearch::persist(archive);
    archive.within(length_, 1, grammar.most_length + 1);
    archive.within(width_, 1, kWidest);
    archive(longest_, dropped_any_);
    if (archive.ended) {
        return;
    }
    archive(built_);
    for (Index own = 0; own < length(layers_); ++own) {
        archive(layers_[own].ranks);
        layers_[own].waiting.persist(archive, [&](const RankedSentence& candidate) {
            return length_of(candidate.sentence) == own;
        });
    }
}

}  // namespace cfr::grammar
