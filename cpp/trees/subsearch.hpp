#pragma once

// Searches that are made of others pose them problems of their own.

#include <functional>
#include <memory>

#include "trees/tree_search.hpp"

namespace cfr {

/// What a part of a model should give on each row, and how much each row knows about it.
struct PartialResponse {
    Array target;
    Array weight;
    double precision = 0.0;  ///< As in `Observations`

    void persist(Archive& archive) { archive(target, weight, precision); }
};

/// Formulas of some rows, as the inputs of another search.
class DerivedInputs {
public:
    DerivedInputs(const std::vector<Expression>& formulas, const Matrix& rows);
    DerivedInputs(const DerivedInputs&) = delete;
    DerivedInputs& operator=(const DerivedInputs&) = delete;

    /// This data has no target.
    [[nodiscard]] const Data& data() const { return data_; }
    [[nodiscard]] bool finite() const { return values_.allFinite(); }

private:
    Matrix values_;
    Data data_;
};

/// A partial response, posed as a problem. `inputs` must outlive it, and their target is ignored.
class Subproblem {
public:
    /// It has the whole's objective, and what the whole's constraints ask of a part of that size.
    Subproblem(const Problem& whole, const Data& inputs, PartialResponse response, Index most_nodes,
               std::uint64_t seed);
    Subproblem(const Subproblem&) = delete;
    Subproblem& operator=(const Subproblem&) = delete;

    [[nodiscard]] const PartialResponse& response() const { return response_; }
    [[nodiscard]] const Problem& problem() const { return problem_; }

private:
    PartialResponse response_;
    Array weight_;
    Data data_;
    Problem problem_;
};

using SearchMaker =
    std::function<std::unique_ptr<TreeSearch>(const Problem&, const SearchOptions&)>;

/// A search for a part of a model, whose partial response may move as the other parts change.
class Subsearch {
public:
    /// `inputs` must outlive it.
    Subsearch(Problem whole, const Data& inputs, Index most_nodes, SearchOptions options,
              SearchMaker maker)
        : whole_(std::move(whole)),
          inputs_(&inputs),
          most_nodes_(most_nodes),
          options_(std::move(options)),
          maker_(std::move(maker)) {}

    /// Begins a new search, from these formulas.
    void begin(PartialResponse response, std::vector<Expression> start, Random& random);

    /// The search lives on for as long as the response moves little beside what `current` still
    /// misses. Otherwise a new one starts from that formula and the old front.
    void follow(PartialResponse response, const Expression& current, Random& random);

    /// Adds what it spends to `effort`.
    void step(const Budget& budget, Effort& effort);

    [[nodiscard]] bool has_begun() const { return search_ != nullptr; }
    [[nodiscard]] const TreeSearch& search() const { return *search_; }

    void persist(Archive& archive);

private:
    void make_search(PartialResponse response);

    Problem whole_;
    const Data* inputs_;
    Index most_nodes_;
    SearchOptions options_;
    SearchMaker maker_;
    std::unique_ptr<Subproblem> problem_;
    std::unique_ptr<TreeSearch> search_;
    Effort counted_;
};

}  // namespace cfr
