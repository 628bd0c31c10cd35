#include "methods/fraction/local_search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "fraction/certificate.hpp"
#include "methods/fraction/fitting.hpp"
#include "methods/fraction/gauge.hpp"
#include "methods/fraction/integers.hpp"
#include "methods/fraction/regression.hpp"
#include "methods/fraction/score.hpp"
#include "methods/fraction/selection.hpp"

namespace cfr {
namespace {

constexpr Thoroughness kBrief{4, 0.5};
constexpr Thoroughness kFull{10, 0.1};
constexpr int kSelectionRounds = 8;
constexpr int kRepairs = 2;
constexpr double kWithinReach = 6.0;  // How far an estimate may be from the rival and still win
constexpr Index kRowsOnEachSide = 3;  // Of a pole, for the data to bear it out

/// The rows for one local search, if the options ask for fewer than all.
std::optional<Sample> draw_rows(const FractionContext& context) {
    const FractionOptions& options = context.task.options;
    if (options.window_share >= 1.0 && options.row_share >= 1.0) {
        return std::nullopt;
    }
    RowList rows = context.sample.source_rows;
    const auto keep = [&](double share, bool contiguous) {
        const Index total = length(rows);
        const Index count =
            std::min<Index>(total, std::max<Index>(2, std::lround(share * real(total))));
        RowList kept = contiguous ? row_range(context.random.below(total - count + 1), count)
                                  : context.random.sample(count, total);
        std::transform(kept.begin(), kept.end(), kept.begin(), [&](Index i) { return rows[i]; });
        rows = std::move(kept);
    };
    keep(options.window_share, true);
    keep(options.row_share, options.contiguous);
    context.effort.work += real(length(rows) * (context.sample.inputs.cols() + 20));
    return Sample(context.task.data, *options.objective, std::move(rows));
}

/// Alternates fitting and selection while that gains, and might yet beat the rival.
void refine(Solution& solution, double rival, const FractionContext& context) {
    solution.damping = 1.0;
    fit(solution, kBrief, context);
    for (int round = 0; round < kSelectionRounds && !context.budget.expired(); ++round) {
        Solution changed = solution;
        if (!reselect(changed, context)) {
            break;
        }
        fit(changed, kBrief, context);
        const double gain = solution.estimate - changed.estimate;
        if (gain <= 0.0) {
            break;
        }
        solution = std::move(changed);
        if (solution.estimate - 2.0 * gain > rival) {
            break;
        }
    }
    if (solution.estimate < rival + kWithinReach) {
        fit(solution, kFull, context);
    }
}

bool straddles_pole(const Fraction& fraction, const Sample& sample) {
    Kernel kernel(fraction);
    Array denominators(sample.padded_rows());
    for (Index first = 0; first < denominators.size(); first += kStripRows) {
        kernel.visit(sample.inputs, first);
        denominators.segment<kStripRows>(first) = kernel.denominator();
    }
    const Index positive = (denominators.head(sample.rows()) > 0.0).count();
    return std::min(positive, sample.rows() - positive) >= kRowsOnEachSide;
}

/// Judges, and returns a point where the denominator has lost its sign if that was the trouble.
std::optional<Array> objection(Solution& solution, double rival, const FractionContext& context) {
    const Task& task = context.task;
    if (solution.may_have_pole(task) && !straddles_pole(solution.fraction, context.sample)) {
        solution.barrier = PoleBarrier(task.domain);
        Kernel kernel(solution.fraction);
        solution.barrier.find_minima(kernel, context.random);
    }
    solution.integers.reset();
    assess(solution, context);
    if (task.options.classic) {
        return std::nullopt;
    }
    if (task.rounds_afterwards() && solution.score < rival) {
        make_integers(solution, context);
    }
    Certificate certificate;
    if (solution.score < rival) {
        certificate = solution.barrier.enabled() ? certify(solution.model(), task.domain.box,
                                                           task.domain.reference, context.effort)
                                                 : Certificate{Verdict::Holds, {}};
    }
    if (certificate.verdict != Verdict::Holds) {
        solution.score = kInfinity;
    }
    return certificate.verdict == Verdict::Broken ? std::optional(certificate.witness)
                                                  : std::nullopt;
}

}  // namespace

void judge(Solution& solution, double rival, const FractionContext& context) {
    objection(solution, rival, context);
}

void local_search(Solution& solution, double rival, const FractionContext& context) {
    const FractionOptions& options = context.task.options;
    const std::optional<Sample> fewer = draw_rows(context);
    const FractionContext local = fewer ? context.on(*fewer) : context;
    if (options.regression_chance > 0.0 && context.random.chance(options.regression_chance)) {
        fit_levels_by_regression(solution.fraction, solution.fraction.depth(), local);
    }
    if (options.nelder_mead) {
        if (!options.classic) {
            normalise(solution.fraction, context.task);
        }
        fit_by_simplex(solution, *options.nelder_mead, local);
        judge(solution, rival, context);
        return;
    }
    // Scores on different rows can't be compared.
    refine(solution, fewer ? kInfinity : rival, local);
    solution.score = kInfinity;
    if (!fewer && !(solution.estimate < rival + kWithinReach)) {
        return;
    }
    for (int repair = 0; const std::optional<Array> witness = objection(solution, rival, context);
         ++repair) {
        if (repair == kRepairs) {
            return;
        }
        Kernel kernel(solution.fraction);
        solution.barrier.watch(kernel, *witness);
        fit(solution, kBrief, local);
    }
}

}  // namespace cfr
