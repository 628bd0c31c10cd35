#pragma once

// The noise is unknown until there is a decent fit, and the fit depends on the noise. So each kind
// of noise gets the best models refitted under it, and the kinds are compared by their evidence.

#include "search/judge.hpp"
#include "search/noisy_problem.hpp"

namespace cfr {

struct NoiseFit {
    NoiseModel model;
    Expression formula;        ///< The best under that noise, as it was refitted
    double total = kInfinity;  ///< Its score, with the offset
};

struct NoiseFindings {
    NoiseFit best;
    NoiseModel without_outliers;

    /// The best may only be hiding what a poor formula can't explain. This one would show it.
    std::optional<NoiseModel> doubt = {};
};

/// Refits a formula's constants on a context's rows, and returns its score.
using Refit = std::function<double(Expression&, const Context&)>;

/// Scores are at the context's prices. The `current` noise is kept unless another is clearly
/// better. Before the last look, a long table's outliers are listed only if the context has some.
NoiseFindings find_noise(const std::vector<Expression>& formulas, const Refit& refit,
                         const Noise& current, bool is_last, const Context& context, int threads);

/// The noise of a last fit. With it a formula gives the mean rather than the median, and rows count
/// for less if their errors go together.
Noise for_last_fit(const NoiseFit& fit, const Problem& open);

}  // namespace cfr
