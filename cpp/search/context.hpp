#pragma once

// A context is one thread's means of working on some rows of a problem.

#include "search/problem.hpp"

namespace cfr {

struct Context {
    const Problem& problem;
    const Sample& rows;
    Random& random;
    Effort& effort;
    const Budget& budget;

    [[nodiscard]] Context on(const Sample& other) const {
        return {problem, other, random, effort, budget};
    }
    [[nodiscard]] const Data& data() const { return problem.data(); }
    [[nodiscard]] const Language& language() const { return problem.language(); }
    [[nodiscard]] const Loss& loss() const { return rows.loss(); }

    [[nodiscard]] Evidence evidence(double error = 1.0) const {
        return {real(rows.count()),
                error,
                loss().is_exact_variance(error),
                real(problem.sample().count()),
                length(problem.inputs),
                data().observed.noise.row_worth};
    }
    [[nodiscard]] double price_of(const Complexity& complexity) const {
        return price(complexity, evidence(), problem.prices);
    }

    /// Whether a rewritten model still meets the constraints, and has no pole if it had none.
    [[nodiscard]] bool allows(const Model& model, bool was_safe,
                              Rigour rigour = Rigour::Thorough) const {
        return problem.constraints.allow(model, rigour, effort) &&
               (!was_safe || problem.constraints.poles(model, rigour, effort).holds());
    }
};

/// A context on the problem's sample that owns its random stream and its count of the work.
struct OwnContext : Context {
    OwnContext(const Problem& problem, const Budget& budget, Random stream = {0, 0})
        : Context{problem, problem.sample(), own_random, own_effort, budget}, own_random(stream) {}
    OwnContext(const OwnContext&) = delete;

    Random own_random;
    Effort own_effort;
};

}  // namespace cfr
