#include "trees/tree_search.hpp"

#include "search/tuning.hpp"
#include "trees/harmonics.hpp"
#include "trees/more_rows.hpp"
#include "trees/presentation.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_polish.hpp"

namespace cfr {
namespace {

std::vector<Finalist> with_starts(std::vector<Finalist> finalists, const SearchOptions& options,
                                  const Context& context) {
    for (const Expression& start : options.start) {
        const Tree tree = judged_as_it_is(start, context);
        finalists.push_back({{tree.expression}, tree, true});
    }
    return finalists;
}

}  // namespace

void ClassicTreeSearch::advance(const Budget& budget) {
    if (!problem().inputs.empty() && (front().entries().empty() || !budget.expired())) {
        explore(budget);
    }
    if (front().entries().empty()) {
        offer(constant_tree(context(budget)));
    }
}

std::vector<Finalist> ClassicTreeSearch::finalists(const Context& context) {
    return with_starts(as_finalists(individuals()), options(), context);
}

bool TreeSearch::is_wanted(const Tree& tree) const {
    return contends(tree) || is_runner_up(tree) ||
           ((tree.safe || front_.would_lead(tree.score)) && front_.admits(tree));
}

/// Under a little noise many formulas fit alike, and a law stands out only by its round constants.
bool TreeSearch::contends(const Tree& tree) const {
    return tree.variance < kLawlikeVariance && tree.safe &&
           tree.expression.size() <= kLargestContender && rounds_as_it_goes() &&
           !front_.entries().empty() &&
           tree.score < front_.chosen().merit.score + kWorthOfRounding &&
           !rounded_shapes_.contains(tree.shape);
}

bool TreeSearch::is_runner_up(const Tree& tree) const {
    return problem().by_evidence && tree.safe && tree.is_usable() &&
           (length(runners_up_) < kRunnersUp || tree.score < runners_up_.back().score);
}

std::vector<Model> TreeSearch::models() const {
    std::vector<Model> all = FrontSearch::models();
    for (const Tree& tree : runners_up_) {
        all.push_back(printed(tree));
    }
    return all;
}

void TreeSearch::offer(const Tree& tree) {
    if (is_runner_up(tree)) {
        const auto twin =
            std::find_if(runners_up_.begin(), runners_up_.end(),
                         [&](const Tree& other) { return other.shape == tree.shape; });
        if (twin == runners_up_.end()) {
            runners_up_.push_back(tree);
        } else if (tree.score < twin->score) {
            *twin = tree;
        }
        std::stable_sort(runners_up_.begin(), runners_up_.end(), scores_better);
        runners_up_.resize(std::min(length(runners_up_), kRunnersUp));
    }

    if (contends(tree)) {
        contenders_.push_back(tree);
    }
    FrontSearch::offer(tree);
}

void TreeSearch::round_contenders(const Budget& budget) {
    std::vector<Tree> trees = std::exchange(contenders_, {});
    std::stable_sort(trees.begin(), trees.end(), scores_better);
    if (rounded_shapes_.size() > kMostRoundedShapes) {
        rounded_shapes_ = {};
    }
    const Index room = rounding_work_ < kRoundingShare * effort().work ? kRoundedAtOnce : 0;
    std::vector<Tree> chosen;
    for (Tree& tree : trees) {
        if (length(chosen) < room && contends(tree)) {
            rounded_shapes_.insert(tree.shape);
            chosen.push_back(std::move(tree));
        }
    }
    const double before = effort().work;
    share_out(length(chosen), budget, [&](Index i, const Context& context) {
        chosen[i] = in_shortest_form(std::move(chosen[i]), context);
    });
    rounding_work_ += effort().work - before;
    offer_all(chosen);
}

std::vector<Tree> TreeSearch::variants_of(const Expression& start, const Context& context) {
    std::vector<Tree> trees;
    // If it is only a part of the whole, a fit without an offset would bend it out of shape.
    for (const Expression& each : {start, with_fitted_weights(1.0 * start, context)}) {
        if (std::optional<Tree> tree = fitted_and_judged(each, context)) {
            trees.push_back(std::move(*tree));
        }
    }
    return trees;
}

void TreeSearch::begin(const Context& context) {
    std::vector<Tree> trees{first_tree(context)};
    for (const Expression& start : options().start) {
        // Also as it stands, so that the result can't be worse.
        trees.push_back(judged_as_it_is(start, context));
        const std::vector<Tree> variants = variants_of(start, context);
        trees.insert(trees.end(), variants.begin(), variants.end());
    }
    for (const Model& seed : options().seeds) {
        if (seed.is_standard) {
            trees.push_back(as_standard_curve(seed.formula, context));
        } else if (seed.fraction || seed.formula.size() > kLargestContender) {
            trees.push_back(judged_as_it_is(seed.formula, context));
        }
        const std::vector<Tree> variants = variants_of(seed.formula, context);
        trees.insert(trees.end(), variants.begin(), variants.end());
    }
    offer_all(trees);
    trees.erase(std::remove_if(trees.begin(), trees.end(),
                               [](const Tree& tree) { return !(tree.score < kInfinity); }),
                trees.end());
    if (!(options().start.empty() && options().seeds.empty()) && !trees.empty()) {
        begin_with(trees);
    }
}

void TreeSearch::advance(const Budget& budget) {
    if (!std::exchange(begun_, true)) {
        begin(context(budget));
    }
    if (front_.entries().empty()) {
        // With so few rows that leaving one out says nothing, the constant goes by its loss.
        const Problem plain = problem().with(Prices{}, kTreeSampling);
        offer(constant_tree(OwnContext(plain, budget)));
    } else if (!problem().inputs.empty() && !budget.expired()) {
        explore(budget);
        round_contenders(budget);
    }
}

std::vector<Tree> TreeSearch::polished_trees(const Context& context) {
    fill_front([&](const Tree& chosen) { return smaller_trees(chosen, context); });
    std::vector<Tree> polished = individuals();
    // Of exact fits, the front has the shortest.
    const Merit& chosen = front_.chosen().merit;
    const double bar =
        context.loss().is_exact(chosen.loss) ? -kInfinity : chosen.score + kRunnerUpWithin;
    std::copy_if(runners_up_.begin(), runners_up_.end(), std::back_inserter(polished),
                 [&](const Tree& tree) { return tree.score < bar; });
    parallel_for(length(polished), options().threads, [&](Index i) {
        polished[i] = as_a_person_writes(polished[i], OwnContext(problem(), context.budget));
    });
    polished = decided_on_more_rows(
        std::move(polished),
        [&](const Tree& tree, const Context& wide) { return extended(tree, wide); },
        kDecidingShare * run_work(), context);
    const Tree& best = *std::min_element(polished.begin(), polished.end(), scores_better);
    polished.insert(polished.begin(), refined<TreeCandidate>(best, context, run_work()));
    // Round constants cost a little accuracy, so the most accurate tree also runs as it is.
    const Tree& closest = front_.entries().back().model;
    if (!context.loss().is_exact(closest.loss)) {
        const auto has_only_lost = [&](const Tree& tree) {
            return tree.expression.size() >= closest.expression.size() && tree.fitted_rows == 0 &&
                   tree.loss > closest.loss + 1e-6 * std::abs(closest.loss);
        };
        polished.erase(std::remove_if(polished.begin(), polished.end(), has_only_lost),
                       polished.end());
    }
    // Its score is the sample's, and mustn't outrank what more rows have decided.
    const double least = polished.front().fitted_rows > context.rows.count()
                             ? polished.front().score + kRivalWithin
                             : -kInfinity;
    polished.push_back(counted_from_origins(closest, context));
    polished.back().score = std::max(closest.score + kTieBreak, least);
    for (Tree& tree : polished) {
        tree = with_tied_harmonics(std::move(tree), context);
    }
    return polished;
}

std::vector<Finalist> TreeSearch::finalists(const Context& context) {
    return with_starts(as_finalists(polished_trees(context)), options(), context);
}

double TreeSearch::finishing_work() const {
    const Index rows =
        front_.entries().empty()
            ? 0
            : deciding_rows(front_.chosen().model, kDecidingShare * run_work(), problem());
    return FrontSearch::finishing_work() + kDecidingRowWork * real(rows);
}

bool TreeSearch::has_shortest_exact(Index size, double work, Index /*steps*/) const {
    // The longer an exact formula, the likelier that there is a shorter one.
    return work >=
           square(std::clamp(real(size) / kShortExact, 1.0, kMostWaitRoot)) * work_after_exact();
}

void TreeSearch::persist(Archive& archive) {
    FrontSearch::persist(archive);
    archive(begun_, runners_up_, contenders_, rounded_shapes_, rounding_work_);
}

}  // namespace cfr
