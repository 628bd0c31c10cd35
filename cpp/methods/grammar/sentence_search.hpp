#pragma once

// Exhaustive and beam search share a close look at the most promising sentences, and the list of
// all that were visited.

#include "core/packed_list.hpp"
#include "methods/grammar/fitting.hpp"
#include "trees/tree_search.hpp"

namespace cfr::grammar {

/// Python's option table has the meanings, ranges and defaults.
struct Options {
    bool has_inputs{};
    std::vector<std::uint8_t> kinds;
    Index most_length{};
    std::optional<Index> beam_width;  ///< Otherwise the beam widens from pass to pass
    bool listing{};
    std::optional<double> sigma;  ///< The known size of an error, unless dy gives it
    double memory{};              ///< In bytes
};

/// These choose by description length. `sigma` is as in the options.
Prices description_prices(const Objective& objective, std::optional<double> sigma);

Grammar make_grammar(const Data& data, const Options& options);

/// Makes the candidate at a position of a batch, as its first look has left it.
using Batch = std::function<RankedSentence(Index)>;

/// Makes at most `count` that rank no higher than `bar`, with the best first.
Candidates best_ranked(const std::vector<double>& ranks, Index count, double bar,
                       const Batch& batch);

struct Visit {
    Index length = 0;
    Expression expression;  ///< As the grammar has it
    double loss = kInfinity;
    double description_length = kInfinity;

    void persist(Archive& archive) { archive(length, expression, loss, description_length); }
};

class SentenceSearch : public TreeSearch {
public:
    SentenceSearch(const Problem& problem, const SearchOptions& search, const Options& options);

    /// This is for after the run.
    PackedList<Visit> take_visits() { return std::exchange(visits_, {}); }
    [[nodiscard]] double visited() const { return visited_; }

    /// All sentences up to this length have been visited.
    [[nodiscard]] virtual Index complete_length() const { return 0; }

    /// Whether the memory bound has cut anything short.
    [[nodiscard]] bool cramped() const { return cramped_ || listing_full_; }

    void persist(Archive& archive) override;

protected:
    /// Fits on all of the sample, with restarts, sorts, and offers the best that rank below `bar`.
    void examine(Candidates& candidates, double bar, const Budget& budget);

    /// Adds the candidates to the list, if one is kept.
    void list(Index count, const Batch& batch, const Budget& budget);

    /// How many of the wanted items fit into a share of the memory.
    [[nodiscard]] Index room_for(double share, double bytes_each, Index wanted) const {
        return static_cast<Index>(std::min(share * settings.memory / bytes_each, real(wanted)));
    }

    const Options settings;
    const Grammar grammar;
    double visited_ = 0.0;
    bool cramped_ = false;

private:
    [[nodiscard]] bool rounds_as_it_goes() const override { return false; }

    bool listing_full_ = false;
    PackedList<Visit> visits_;
    std::unordered_map<std::uint64_t, Index> listed_;
};

}  // namespace cfr::grammar
