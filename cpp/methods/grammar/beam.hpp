#pragma once

#include "core/hash_set.hpp"
#include "core/packed_list.hpp"
#include "methods/grammar/sentence_search.hpp"

namespace cfr::grammar {

/// Keeps the best few sentences of each length, and tries their neighbours: longer ones, and also
/// ones that undo or exchange an earlier choice. A step looks at the shortest that are waiting.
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
    [[nodiscard]] double work_after_exact() const override { return 1e8; }
    void begin_pass();
    [[nodiscard]] bool is_full() const;
    void grow(const std::vector<RankedSentence>& parents, const Budget& budget);
    [[nodiscard]] std::vector<Sentence> children(const RankedSentence& parent,
                                                 const Context& context) const;

    std::vector<Layer> layers_;
    HashSet built_;
    Index length_ = 0;   ///< The shortest with a sentence waiting
    Index longest_ = 0;  ///< That this pass has reached
    Index width_ = 0;
    bool dropped_any_ = true;  ///< In this pass. If not, a wider beam would be the same.
};

}  // namespace cfr::grammar
