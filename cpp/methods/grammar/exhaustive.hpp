#pragma once

// Exhaustive search visits every sentence, the shortest first, as a sorted choice from a list of
// all terms. Each is built once, and only the terms take memory. A step is a batch of sentences of
// one length.

#include "methods/grammar/sentence_search.hpp"
#include "methods/grammar/term_list.hpp"

namespace cfr::grammar {

class ExhaustiveSearch : public SentenceSearch {
public:
    ExhaustiveSearch(const Problem& problem, const SearchOptions& search, const Options& options);

    [[nodiscard]] Index complete_length() const override { return complete_length_; }

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    [[nodiscard]] double share_done() const override;
    [[nodiscard]] double work_after_exact() const override { return kInfinity; }
    void list_terms(Index longest, const Budget& budget);
    [[nodiscard]] bool has_possible_choice() const;
    [[nodiscard]] Index unfilled_length() const;
    bool next_choice();
    void tabulate_monomials();
    [[nodiscard]] double linear_rank(const Index* choice, Index count) const;

    // The terms and their tables are not saved, since listing them again gives the same.
    TermList terms_;
    bool terms_are_cut_short_ = false;

    /// For a term without factors, its place in `products_`; otherwise -1.
    std::vector<Index> places_;
    Matrix columns_;   ///< The target, then those terms: weighted and centred
    Matrix products_;  ///< Of those columns

    double total_;
    Index length_ = 1;
    Index complete_length_ = 0;
    std::vector<Index> choice_;  ///< Places in `terms_`
    bool started_ = false;
    double best_rank_ = kInfinity;  ///< At this length
};

}  // namespace cfr::grammar
