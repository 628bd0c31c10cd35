#include "methods/fraction/local_search.hpp"

#include "methods/fraction/candidate.hpp"
#include "methods/fraction/regression.hpp"

namespace cfr {
namespace {

/// The rows for one local search, if the options ask for fewer than all.
std::unique_ptr<Sample> draw_rows(const FractionContext& context) {
    const FractionOptions& options = context.space.options;
    if (options.window_share >= 1.0 && options.row_share >= 1.0) {
        return nullptr;
    }
    RowList rows = context.rows.source_rows;
    const auto keep = [&](double share, bool contiguous) {
        const Index total = length(rows);
        const Index count = std::min(total, std::max<Index>(2, std::lround(share * real(total))));
        const auto first =
            rows.begin() + (contiguous ? context.random.below(total - count + 1) : 0);
        rows = contiguous ? RowList(first, first + count) : sample_of(rows, count, context.random);
    };
    keep(options.window_share, true);
    keep(options.row_share, options.contiguous);
    context.effort.spend(real(length(rows) * (context.rows.scaled().cols() + 20)));
    return std::make_unique<Sample>(context.data(), context.problem.objective, std::move(rows));
}

/// Alternates fitting and selection while that gains, and might yet beat the rival.
void fit_and_select(Solution& solution, double rival, const FractionContext& context) {
    solution.damping = 1.0;
    fit(solution, kSelectionFit, context);
    for (int round = 0; round < kSelectionRounds && !context.budget.expired(); ++round) {
        Solution changed = solution;
        if (!reselect(changed, context)) {
            break;
        }
        fit(changed, kSelectionFit, context);
        const double gain = solution.estimate - changed.estimate;
        if (gain <= 0.0) {
            break;
        }
        solution = std::move(changed);
        if (solution.estimate - kFurtherGains * gain > rival) {
            break;
        }
    }
    if (solution.estimate < rival + kWithinReach) {
        fit(solution, kContenderFit, context);
    }
}

bool straddles_pole(const Fraction& fraction, const Sample& sample) {
    Kernel kernel(fraction);
    Array denominators(sample.padded_count());
    for (Index first = 0; first < denominators.size(); first += kStripRows) {
        kernel.visit(sample.scaled(), first);
        denominators.segment<kStripRows>(first) = kernel.denominator();
    }
    const Index positive = (denominators.head(sample.count()) > 0.0).count();
    return std::min(positive, sample.count() - positive) >= kRowsOnEachSide;
}

}  // namespace

void judge_with_barrier(Solution& solution, double rival, const FractionContext& context) {
    if (!solution.barrier.enabled() && !straddles_pole(solution.fraction, context.rows)) {
        solution.barrier = PoleBarrier(context.space.domain);
        Kernel kernel(solution.fraction);
        solution.barrier.find_minima(kernel, context.random);
    }
    judge(solution, rival, context);
}

bool fit_locally(Solution& solution, double rival, const FractionContext& context) {
    const FractionOptions& options = context.space.options;
    const std::unique_ptr<Sample> fewer = draw_rows(context);
    const FractionContext local = fewer ? context.on(*fewer) : context;
    if (options.regression_chance > 0.0 && context.random.chance(options.regression_chance)) {
        fit_levels_by_regression(solution.fraction, solution.fraction.depth(), local);
    }
    if (options.nelder_mead) {
        fit_by_simplex(solution, *options.nelder_mead, local);
        return true;
    }
    // Scores on different rows can't be compared.
    fit_and_select(solution, fewer ? kInfinity : rival, local);
    return fewer || solution.estimate < rival + kWithinReach;
}

void local_search(Solution& solution, double rival, const FractionContext& context) {
    const FractionSpace& space = context.space;
    solution.score = kInfinity;
    if (space.options.nelder_mead) {
        normalise(solution.fraction, space);
    }
    if (!fit_locally(solution, rival, context)) {
        return;
    }
    for (int repair = 0;; ++repair) {
        judge_with_barrier(solution, rival, context);
        if (repair == kRepairs || solution.pole.size() == 0 || !solution.barrier.enabled() ||
            space.options.nelder_mead) {
            return;
        }
        // The denominator's sign differs between these two points, so it is wrong at one of them.
        Kernel kernel(solution.fraction);
        solution.barrier.watch(kernel, space.domain.box.middle());
        solution.barrier.watch(
            kernel, (solution.pole - space.data.scaling.centre) / space.data.scaling.scale);
        fit(solution, kSelectionFit, context);
    }
}

}  // namespace cfr
