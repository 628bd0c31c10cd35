#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "trees/tree_search.hpp"

// Searches that are made of others pose them problems of their own.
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
    ~DerivedInputs() = default;

    /// Without a target.
    [[nodiscard]] const Data& data() const { return data_; }
    [[nodiscard]] bool finite() const { return values_.allFinite(); }

private:
    Matrix values_;
    Data data_;
};

/// An response as data for a search. Of `inputs`, only those count, and they must outlive it.
class Subproblem {
public:
    Subproblem(const Data& inputs, PartialResponse response);
    Subproblem(const Subproblem&) = delete;
    Subproblem& operator=(const Subproblem&) = delete;
    ~Subproblem() = default;

    [[nodiscard]] const PartialResponse& response() const { return response_; }
    [[nodiscard]] const Data& data() const { return data_; }

    /// The weighted mean square.
    [[nodiscard]] double distance(const Array& values) const;

private:
    PartialResponse response_;
    Array weight_;
    Data data_;
};

/// Makes a search of some kind, with these tree options in place of its own.
using SearchMaker = std::function<std::unique_ptr<TreeSearch>(const Data&, const TreeOptions&)>;

template <class Options>
Options with_trees(Options options, const TreeOptions& trees) {
    options.trees = trees;
    return options;
}

/// A search after an response that may move.
class Subsearch {
public:
    /// `inputs` must outlive it.
    Subsearch(const Data& inputs, TreeOptions options, SearchMaker maker);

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

    const Data* inputs_;
    TreeOptions options_;
    SearchMaker maker_;
    std::unique_ptr<Subproblem> problem_;
    std::unique_ptr<TreeSearch> search_;
    Effort counted_;
};

}  // namespace cfr
