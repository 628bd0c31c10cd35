#pragma once

// Beam search keeps the best few sentences of each length, and tries their neighbours: longer ones,
// and also ones that undo or exchange an earlier choice. A step looks at the shortest that are
// waiting.

#include "methods/grammar/sentence_search.hpp"

namespace cfr::grammar {

/// A candidate's residuals point to these.
struct Hints {
    std::vector<Index> inputs;        ///< To grow by: all, unless there are many
    std::vector<Monomial> monomials;  ///< Their shorter parts may show no gain, as with x·y·z.
};

Hints hints_for(const RankedSentence& candidate, const Grammar& grammar, const Context& context);

class BeamSearch : public SentenceSearch {
public:
    BeamSearch(const Problem& problem, const SearchOptions& search, const Options& options);

    void persist(Archive& archive) override;

private:
    struct Layer {
        PackedList<RankedSentence> waiting;
        std::vector<double> ranks;  ///< Of the best so far, sorted
    };

    void explore(const Budget& budget) override;
    [[nodiscard]] double share_done() const override;
    [[nodiscard]] double work_after_exact() const override { return kBeamWorkAfterExact; }
    void begin_pass();
    void grow(const Candidates& parents, const Budget& budget);
    std::vector<Sentence> children(const RankedSentence& parent, const Context& context) const;

    std::vector<Layer> layers_;
    HashSet built_;
    Index length_ = 0;   ///< The shortest with a sentence waiting
    Index longest_ = 0;  ///< That this pass has reached
    Index width_ = 0;
    bool dropped_any_ = true;  ///< In this pass. If not, a wider beam would be the same.
};

}  // namespace cfr::grammar
