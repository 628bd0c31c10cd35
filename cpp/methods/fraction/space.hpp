#pragma once

// The options and the space say which fractions a search may try, and a solution is one of them.

#include "methods/fraction/pole_barrier.hpp"
#include "search/judge.hpp"

namespace cfr {

enum class Start : std::uint8_t { Constant, Random, Average, Solution, Regression };

/// Python's option table has the meanings, ranges and defaults.
struct FractionOptions {
    bool standardised{};  ///< Inputs and target have unit variance.
    Index depth{};
    Form form;
    bool integer_only{};
    bool origin{};
    double mutation_rate{};
    Index reset{};
    Index local_search_every{};
    std::optional<double> delta;                ///< It selects the classic fitness.
    std::optional<SimplexOptions> nelder_mead;  ///< It replaces Levenberg-Marquardt.
    double row_share{};
    bool contiguous{};
    double window_share{};
    double regression_chance{};
    Start start{};
    std::optional<Fraction> solution;  ///< In raw units
    Array parameter_counts;            ///< Of each input, for `aic`
};

/// All agents of a search share it, and none changes it.
struct FractionSpace {
    /// The problem must outlive it.
    FractionSpace(const Problem& problem, FractionOptions given);

    const Problem& problem;
    const Data& data = problem.data();
    const std::vector<Index>& inputs = problem.inputs;
    FractionOptions options;
    Domain domain;
    Array deviation;          ///< Of each input from the domain's reference
    Index dense_depth;        ///< Of a fraction that starts with coefficients everywhere
    bool fixes_gauge = true;  ///< Each level's scale is fixed, rather than left to drift.
    /// Integers and rounded terms are made from a real fit, and not kept all along.
    bool rounds_afterwards = options.integer_only || options.form.rounding != Rounding::Off;

    /// An empty fraction of this form.
    [[nodiscard]] Fraction blank(Index depth) const;

    /// The best constant, as far as the options allow one.
    [[nodiscard]] Fraction constant() const;

    /// Gives the same fraction in the search's units, without idle levels.
    [[nodiscard]] Fraction from_raw(const Fraction& raw) const;

    /// Clears what the options forbid, and rounds the coefficients if they are integers all along.
    void constrain(Fraction& fraction) const;
};

struct FractionContext : Context {
    const FractionSpace& space;

    [[nodiscard]] FractionContext on(const Sample& other) const {
        return {Context::on(other), space};
    }
};

/// A solution is a fraction in the search's units, and what is known of it.
struct Solution : Judgement {
    Solution() = default;
    explicit Solution(Fraction fraction, PoleBarrier barrier = {})
        : fraction(std::move(fraction)), barrier(std::move(barrier)) {}

    Fraction fraction;
    PoleBarrier barrier;               ///< Without one, it tries for a pole that the data may have.
    std::optional<Fraction> integers;  ///< It stands in if the space rounds afterwards.
    double variance = 1.0;             ///< Of its residuals
    double damping = 1.0;              ///< That its last fit ended with
    double estimate = kInfinity;       ///< A cheap stand-in for the score

    /// The loss and the score are those of this fraction.
    [[nodiscard]] const Fraction& model() const { return integers ? *integers : fraction; }

    void persist(Archive& archive) {
        Judgement::persist(archive);
        archive(fraction, barrier, integers, variance, damping, estimate);
    }

    /// After `persist`, this joins it to its space again, whose form it must have.
    void attach(const FractionSpace& space, const Archive& archive);
};

}  // namespace cfr
