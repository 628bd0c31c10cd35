#include "methods/grammar/exhaustive.hpp"

#include "methods/grammar/counting.hpp"

namespace cfr::grammar {

ExhaustiveSearch::ExhaustiveSearch(const Problem& problem, const SearchOptions& search,
                                   const Options& options)
    : SentenceSearch(problem, search, options) {
    const std::vector<double> counts = count_sentences(grammar);
    total_ = std::accumulate(counts.begin(), counts.end(), 0.0);
}

double ExhaustiveSearch::share_done() const {
    return length_ > grammar.most_length ? 1.0 : std::min(visited_ / total_, 0.999);
}

/// It stops short where the memory bound requires.
void ExhaustiveSearch::list_terms(Index longest, const Budget& budget) {
    while (terms_.longest() < longest && !terms_are_cut_short_ && !budget.expired()) {
        terms_are_cut_short_ = terms_.bytes_if_extended(grammar) > kPackedShare * settings.memory;
        cramped_ = terms_are_cut_short_;
        if (!terms_are_cut_short_) {
            terms_.extend(grammar, options().threads, budget);
            tabulate_monomials();
        }
    }
}

void ExhaustiveSearch::tabulate_monomials() {
    const Sample& rows = problem().sample();
    const Array& root_weight = rows.loss().response().root_weight;
    const double height = real(root_weight.size());
    const double numbers = kTableShare * settings.memory / sizeof(double);
    const double room = std::min(
        {kMostTabulated, std::sqrt(kMostProducts / height), numbers / (kMostTabulated + height)});
    const Index known = columns_.cols();
    std::vector<Array> fresh;
    if (known == 0) {
        fresh.push_back(rows.loss().response().target);
    }
    for (Index i = length(places_); i < length(terms_); ++i) {
        const bool tabulated = terms_.is_monomial(i) && real(known + length(fresh)) < room;
        places_.push_back(tabulated ? known + length(fresh) : -1);
        if (tabulated) {
            const Monomial inputs = terms_[i].monomial;
            fresh.emplace_back(rows.table().full(Eigen::indexing::all, inputs).rowwise().prod());
        }
    }
    const Index count = known + length(fresh);
    columns_.conservativeResize(root_weight.size(), count);
    for (Index i = known; i < count; ++i) {
        const Array& values = fresh[i - known];
        const double mean = (values * root_weight.square()).sum() / root_weight.square().sum();
        columns_.col(i) = (values - mean) * root_weight;
        columns_.col(i).stableNormalize();
    }
    if (count > known) {
        Matrix added = Matrix::Zero(count - known, count);
        add_products<double>({&columns_(0, known), columns_.rows(), count - known, columns_.rows()},
                             {columns_.data(), columns_.rows(), count, columns_.rows()}, added);
        products_.conservativeResize(count, count);
        products_.bottomRows(count - known) = added;
    }
}

Index ExhaustiveSearch::unfilled_length() const {
    const auto less_term = [&](Index rest, Index term) { return rest - terms_.length_at(term); };
    return std::accumulate(choice_.begin(), choice_.end(), length_ - 1, less_term);
}

/// Whether it is of listed terms in order, which fill the present length.
bool ExhaustiveSearch::has_possible_choice() const {
    return choice_.empty() ||
           (std::is_sorted(choice_.begin(), choice_.end()) && choice_.front() >= 0 &&
            choice_.back() < length(terms_) && unfilled_length() == 0);
}

/// Moves on to the next choice of terms, in order, whose lengths add up. False if there is none.
bool ExhaustiveSearch::next_choice() {
    Index rest = unfilled_length();
    Index next = 0;
    bool retreat = std::exchange(started_, true);
    while (retreat || rest > 0) {
        if (retreat) {
            if (choice_.empty()) {
                return false;
            }
            next = choice_.back() + 1;
            rest += terms_.length_at(choice_.back());
            choice_.pop_back();
        }
        // A term that leaves no room for one as long must be the last, and fill the rest.
        if (next < length(terms_) && 2 * terms_.length_at(next) > rest) {
            next = std::max(next, terms_.first_of_length(rest));
        }
        retreat = next >= length(terms_) || terms_.length_at(next) > rest;
        if (!retreat) {
            choice_.push_back(next);
            rest -= terms_.length_at(next);
            next += terms_.is_monomial(next) ? 1 : 0;
        }
    }
    return true;
}

/// A Cholesky factor of the tabulated products gives the rank, without a look at the rows.
double ExhaustiveSearch::linear_rank(const Index* choice, Index count) const {
    Eigen::Matrix<double, kMostTabulatedTerms + 1, kMostTabulatedTerms + 1, Eigen::RowMajor> lower;
    CFR_DCHECK(count <= kMostTabulatedTerms);
    double left = 1.0;
    for (Index i = 0; i <= count; ++i) {
        for (Index j = 0; j <= i; ++j) {
            double entry = i < count ? products_(places_[choice[i]], places_[choice[j]])
                                     : (j < count ? products_(places_[choice[j]], 0) : 1.0);
            for (Index k = 0; k < j; ++k) {
                entry -= lower(i, k) * lower(j, k);
            }
            left = entry;
            const bool is_rounding = !(entry > 1e-13);
            lower(i, j) = j < i ? entry * lower(j, j) : is_rounding ? 0.0 : 1.0 / std::sqrt(entry);
        }
    }
    return rank_of(left, count, problem().sample().count());
}

void ExhaustiveSearch::explore(const Budget& budget) {
    list_terms(length_ - 1, budget);
    if (budget.expired()) {
        return;
    }
    if (!has_possible_choice()) {  // A loaded one can't be checked before the terms are listed.
        throw BadState();
    }
    // The choices are stored end to end, with a list of those that need a fit.
    std::vector<Index> chosen;
    std::vector<Index> starts{0};
    std::vector<Index> unfitted;
    const auto has_room = [&] {
        return length(starts) <= kLinearBatch && length(unfitted) < kFittedBatch;
    };
    while (has_room() && next_choice()) {
        const auto is_fitted = [&](Index i) { return places_[i] < 0; };
        if (choice_.empty() || length(choice_) > kMostTabulatedTerms ||
            std::any_of(choice_.begin(), choice_.end(), is_fitted)) {
            unfitted.push_back(length(starts) - 1);
        }
        chosen.insert(chosen.end(), choice_.begin(), choice_.end());
        starts.push_back(length(chosen));
    }
    const Index count = length(starts) - 1;
    const auto candidate = [&](Index i) {
        Sentence sentence;
        for (Index at = starts[i]; at < starts[i + 1]; ++at) {
            sentence.terms.push_back(terms_[chosen[at]]);
        }
        put_in_order(sentence);
        return RankedSentence{std::move(sentence)};
    };

    std::vector<double> ranks(count, kInfinity);
    const auto chunks = [](Index items, Index size) { return (items + size - 1) / size; };
    std::vector<PackedList<RankedSentence>> fitted(chunks(length(unfitted), kFittedChunk));
    share_out(length(fitted), budget, [&](Index chunk, const Context& context) {
        PackedList<RankedSentence> packed;
        const Index end = std::min(length(unfitted), (chunk + 1) * kFittedChunk);
        for (Index i = chunk * kFittedChunk; i < end; ++i) {
            RankedSentence own = candidate(unfitted[i]);
            fit(own, kOnlyLook, context.on(problem().screening()));
            ranks[unfitted[i]] = own.rank;
            packed.push_back(std::move(own));
        }
        fitted[chunk] = std::move(packed);
    });
    share_out(chunks(count, kLinearChunk), budget, [&](Index chunk, const Context& context) {
        for (Index i = chunk * kLinearChunk; i < std::min(count, (chunk + 1) * kLinearChunk); ++i) {
            if (!std::binary_search(unfitted.begin(), unfitted.end(), i)) {
                ranks[i] = linear_rank(chosen.data() + starts[i], starts[i + 1] - starts[i]);
                context.effort.spend_on_pass(100.0);
            }
        }
    });
    if (budget.expired()) {
        return;
    }
    visited_ += real(count);

    const auto looked_at = [&](Index i) {
        const auto place = std::lower_bound(unfitted.begin(), unfitted.end(), i);
        const Index at = place - unfitted.begin();
        return place != unfitted.end() && *place == i ? fitted[at / kFittedChunk][at % kFittedChunk]
                                                      : candidate(i);
    };
    list(count, looked_at, budget);
    for (const double rank : ranks) {
        best_rank_ = std::min(best_rank_, rank);
    }
    Candidates best = best_ranked(ranks, kExaminedPerBatch, best_rank_ + kWithinReach, looked_at);
    examine(best, kInfinity, budget);
    if (has_room()) {  // Then the choices of this length have run out.
        complete_length_ = std::min(length_++, terms_.longest() + 1);
        started_ = false;
        best_rank_ = kInfinity;
    }
}

void ExhaustiveSearch::persist(Archive& archive) {
    SentenceSearch::persist(archive);
    archive.within(length_, 1, grammar.most_length + 1);
    archive(complete_length_, choice_, started_, best_rank_);
}

}  // namespace cfr::grammar
