#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "core/data.hpp"
#include "curves/tree_curve.hpp"
#include "expression/language.hpp"
#include "loss/loss.hpp"
#include "search/front.hpp"

namespace cfr {

inline constexpr Index kSampleRows = 3'000;  ///< The most on which trees are compared

struct TreeTables;

/// What every search over trees is told. Python's option table has the meanings and defaults.
struct TreeOptions {
    std::uint64_t seed{};
    int threads{};
    const Objective* objective{};
    bool classic{};
    Language language;
    bool by_description_length = false;  ///< Otherwise by the error on rows left out
    std::optional<double>
        sigma;  ///< For that: the known size of an error, in units of dy if there is one
    bool double_only = false;
    Index breadth = 1;  ///< Multiplies the lines of search that run side by side
    std::vector<Expression> start = {};
    std::shared_ptr<const TreeTables> tables =
        {};  ///< Another search's, to share if the data is the same
};

/// Some training rows, ready for trees. A tree is in raw units; its predictions here are not.
struct TreeRows {
    TreeRows(const Data& data, const Objective& kind, const RowList& rows);

    TreeTable table;
    std::unique_ptr<const Loss> held_loss;
    const Loss& loss = *held_loss;

    [[nodiscard]] Index count() const { return loss.rows(); }
    [[nodiscard]] auto inputs() const { return table.full.topLeftCorner(count(), table.inputs()); }
    [[nodiscard]] InputView input_view() const {
        return {table.full.data(), count(), table.inputs(), {table.padded_rows(), 1}};
    }
};

/// The working copies of the data.
struct TreeTables {
    TreeTables(const Data& data, const TreeOptions& options);

    const Data& data;
    TreeRows sample;      ///< The rows on which trees are compared
    TreeRows screening;   ///< A few of them, for a first look at a tree
    Box margin;           ///< The training box and its surroundings
    TreeTable outskirts;  ///< Points somewhat beyond the rows, where a tree should stay tame
};

/// What all threads of a search share, and none changes.
struct TreeTask {
    TreeTask(const Data& data, const TreeOptions& options);

    const Data& data;
    TreeOptions options;  ///< With the tables
    const TreeRows& sample;
    const TreeRows& screening;
    std::vector<Index> inputs;    ///< Those worth using
    std::vector<Op> functions;    ///< The language's operators of one operand
    std::vector<Op> connectives;  ///< And of two
    bool fits_single_precision;
};

/// One thread's means of working on some rows.
struct Context {
    const TreeTask& task;
    const TreeRows& rows;
    Random& random;
    Effort& effort;
    const Budget& budget;

    [[nodiscard]] Context on(const TreeRows& other) const {
        return {task, other, random, effort, budget};
    }
    [[nodiscard]] const Language& language() const { return task.options.language; }
};

/// A fit that leaves less of the target's variance may be close to a law.
inline constexpr double kLawlikeVariance = 0.01;

/// A formula in raw units, and what is known of it.
struct Tree {
    Expression expression;
    std::uint64_t shape = 0;
    double variance = 1.0;        ///< Of its residuals, relative to the target's
    double estimate = kInfinity;  ///< A cheap stand-in for the score
    double score = kInfinity;
    double loss = kInfinity;
    bool safe = true;          ///< Certified to be finite all over the training box
    bool vouched_for = false;  ///< With these constants, by a proof that intervals can't repeat
    Index fitted_rows = 0;     ///< If it has been refitted to more than the sample

    [[nodiscard]] Merit merit() const { return {expression.size(), loss, score}; }

    void persist(Archive& archive) {
        archive(expression, shape, variance, estimate, score, loss, safe, vouched_for);
    }
};

inline bool scores_better(const Tree& a, const Tree& b) { return a.score < b.score; }

}  // namespace cfr
