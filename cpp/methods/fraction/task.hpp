#pragma once

#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "core/data.hpp"
#include "expression/certificate.hpp"
#include "fit/sample.hpp"
#include "methods/fraction/options.hpp"
#include "methods/fraction/pole_barrier.hpp"

namespace cfr {

inline constexpr Index kSearchRows = 6'000;  ///< The most on which fractions are compared

/// What all agents of a search share, and none changes.
struct Task {
    Task(const Data& data, FractionOptions options);

    const Data& data;
    FractionOptions options;
    Sample sample;  ///< The rows on which fractions are compared
    Domain domain;
    std::vector<Index> inputs;  ///< Those worth using
    Array deviation;            ///< Of each input from the domain's reference

    /// An empty fraction of the task's form.
    [[nodiscard]] Fraction blank(Index depth) const;

    /// The depth of a fraction that starts with coefficients everywhere.
    [[nodiscard]] Index dense_depth() const;

    /// The best constant, as far as the options allow one.
    [[nodiscard]] Fraction constant() const;

    /// Whether the fitted real coefficients must still be made into integers, or have their terms
    /// rounded. The classic preset has them so all along.
    [[nodiscard]] bool rounds_afterwards() const;

    /// Clears what the options forbid, and rounds the coefficients if they are integers all along.
    void constrain(Fraction& fraction) const;
};

/// One agent's means of working on some rows.
struct FractionContext {
    const Task& task;
    const Sample& sample;
    Random& random;
    Effort& effort;
    const Budget& budget;

    [[nodiscard]] FractionContext on(const Sample& rows) const {
        return {task, rows, random, effort, budget};
    }
};

/// A fraction in the search's units, and what is known of it.
struct Solution {
    Fraction fraction;
    PoleBarrier barrier;               ///< None under the classic preset, or if it may have a pole
    std::optional<Fraction> integers;  ///< What stands for it if the task rounds afterwards
    double variance = 1.0;             ///< Of its residuals
    double damping = 1.0;              ///< That its last fit ended with
    double estimate = kInfinity;       ///< A cheap stand-in for the score
    double score = kInfinity;
    double loss = kInfinity;
    Index fitted_rows = 0;  ///< If it has been refitted to more than the sample

    /// Whether the default preset lets it try for a pole that the data may have.
    [[nodiscard]] bool may_have_pole(const Task& task) const {
        return !task.options.classic && !barrier.enabled();
    }

    /// What the loss and the score are of.
    [[nodiscard]] const Fraction& model() const { return integers ? *integers : fraction; }

    void persist(Archive& archive) {
        archive(fraction, barrier, integers, variance, damping, estimate, score, loss);
    }

    /// After `persist`: joins it to its task again, whose form it must have.
    void attach(const Task& task, const Archive& archive);
};

}  // namespace cfr
