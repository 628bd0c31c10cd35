#include "methods/grammar/exhaustive.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "methods/grammar/counting.hpp"

namespace cfr::grammar {
namespace {

constexpr Index kLinearBatch = 65'536;
constexpr Index kFittedBatch = 256;
constexpr Index kFittedChunk = 4;
constexpr Index kLinearChunk = 1'024;
constexpr Index kExaminedPerBatch = 6;
constexpr double kWithinReach = 0.3;  // Of the best rank at a length
constexpr int kMostTabulatedTerms = 24;
constexpr double kMostTabulated = 4'000;
constexpr double kMostProducts = 3e9;  // About a tenth of a second's worth

}  // namespace

ExhaustiveSearch::ExhaustiveSearch(const Problem& problem, const SearchOptions& search,
                                   const Options& options)
    : SentenceSearch(problem, search, options) {
    const std::vector<double> counts = count_sentences(grammar);
    total_ = std::accumulate(counts.begin(), counts.end(), 0.0);
}

double ExhaustiveSearch::share_done() const {
    return length_ > grammar.most_length ? 1.0 : std::min(visited_ / total_, 0.999);
}

/// For as far as the memory bound allows.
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
    const double room = std::min(
        {kMostTabulated, std::sqrt(kMostProducts / real(root_weight.size())),
         0.1 * settings.memory / sizeof(double) / (kMostTabulated + real(root_weight.size()))});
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
            fresh.emplace_back(
                rows.table().full(Eigen::placeholders::all, inputs).rowwise().prod());
        }
    }
    const Index count = known + length(fresh);
    columns_.conservativeResize(root_weight.size(), count);
    for (Index i = known; i < count; ++i) {
        const Array& values = fresh[i - known];
        columns_.col(i) =
            (values - (values * root_weight.square()).sum() / root_weight.square().sum()) *
            root_weight;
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

/// Whether it is in order, and its terms fill the present length.
bool ExhaustiveSearch::is_possible(const Choice& choice) const {
    Index rest = length_ - 1;
    for (const Index term : choice) {
        if (term < 0 || term >= length(terms_)) {
            return false;
        }
        rest -= terms_.length_at(term);
    }
    return choice.empty() || (rest == 0 && std::is_sorted(choice.begin(), choice.end()));
}

/// Moves on to the next choice of terms, in order, whose lengths add up. False if there is none.
bool ExhaustiveSearch::next_choice() {
    Index rest = length_ - 1;
    for (const Index term : choice_) {
        rest -= terms_.length_at(term);
    }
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

Sentence ExhaustiveSearch::sentence_of(const Index* choice, Index count) const {
    Sentence sentence;
    std::transform(choice, choice + count, std::back_inserter(sentence.terms),
                   [&](Index i) { return terms_[i]; });
    put_in_order(sentence);
    return sentence;
}

/// From the table of products alone, without a look at the rows.
double ExhaustiveSearch::linear_rank(const Index* choice, Index count) const {
    Eigen::Matrix<double, kMostTabulatedTerms + 1, kMostTabulatedTerms + 1, Eigen::RowMajor> lower;
    double left = 1.0;
    for (Index i = 0; i <= count; ++i) {
        for (Index j = 0; j <= i; ++j) {
            double entry = i < count ? products_(places_[choice[i]], places_[choice[j]])
                                     : (j < count ? products_(places_[choice[j]], 0) : 1.0);
            for (Index k = 0; k < j; ++k) {
                entry -= lower(i, k) * lower(j, k);
            }
            left = entry;
            lower(i, j) =
                j < i ? entry * lower(j, j) : (entry > 1e-13 ? 1.0 / std::sqrt(entry) : 0.0);
        }
    }
    return rank_of(left, count, problem().sample().count());
}

void ExhaustiveSearch::explore(const Budget& budget) {
    list_terms(length_ - 1, budget);
    if (budget.expired()) {
        return;
    }
    if (!is_possible(choice_)) {  // A loaded choice can't be checked before the terms are listed.
        throw BadState();
    }
    // The choices, end to end, and those among them that need a fit.
    std::vector<Index> chosen;
    std::vector<Index> starts{0};
    std::vector<Index> unfitted;
    bool more = true;
    while (length(starts) <= kLinearBatch && length(unfitted) < kFittedBatch) {
        more = next_choice();
        if (!more) {
            break;
        }
        const bool tabulated =
            length(choice_) <= kMostTabulatedTerms && !choice_.empty() &&
            std::all_of(choice_.begin(), choice_.end(), [&](Index i) { return places_[i] >= 0; });
        if (!tabulated) {
            unfitted.push_back(length(starts) - 1);
        }
        chosen.insert(chosen.end(), choice_.begin(), choice_.end());
        starts.push_back(length(chosen));
    }
    const Index count = length(starts) - 1;
    const auto candidate = [&](Index i) {
        return RankedSentence{
            sentence_of(chosen.data() + starts[i], starts[i + 1] - starts[i]), kInfinity, {}};
    };

    std::vector<double> ranks(count, kInfinity);
    std::vector<PackedList<RankedSentence>> fitted((unfitted.size() + kFittedChunk - 1) /
                                                   kFittedChunk);
    share_out(length(fitted), budget, [&](Index chunk, const Context& context) {
        PackedList<RankedSentence> packed;
        for (Index i = chunk * kFittedChunk;
             i < std::min(length(unfitted), (chunk + 1) * kFittedChunk); ++i) {
            RankedSentence own = candidate(unfitted[i]);
            fit(own, {2, 4, 4}, context.on(problem().screening()));
            ranks[unfitted[i]] = own.rank;
            packed.push_back(std::move(own));
        }
        fitted[chunk] = std::move(packed);
    });
    share_out((count + kLinearChunk - 1) / kLinearChunk, budget,
              [&](Index chunk, const Context& context) {
                  for (Index i = chunk * kLinearChunk;
                       i < std::min(count, (chunk + 1) * kLinearChunk); ++i) {
                      if (!std::binary_search(unfitted.begin(), unfitted.end(), i)) {
                          ranks[i] =
                              linear_rank(chosen.data() + starts[i], starts[i + 1] - starts[i]);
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
    std::vector<RankedSentence> best =
        best_ranked(ranks, kExaminedPerBatch, best_rank_ + kWithinReach, looked_at);
    examine(best, kInfinity, budget);
    if (!more) {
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
