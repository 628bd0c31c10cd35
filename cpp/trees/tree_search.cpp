#include "trees/tree_search.hpp"

#include <algorithm>
#include <cmath>

#include "eval/waves.hpp"
#include "expression/interval.hpp"
#include "fraction/reading.hpp"
#include "search/finish.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"
#include "trees/tree_polish.hpp"

namespace cfr {
namespace {

constexpr std::uint64_t kSerialStream = 2'000;
constexpr Index kBoxesAtTheEnd = 5'000;
constexpr Index kLargestContender = 40;
constexpr Index kRoundedAtOnce = 4;
constexpr double kWorthOfRounding = 50.0;  // The most that it is likely to lower a score
constexpr double kRoundingShare = 0.05;    // Of the work
constexpr Index kMostRoundedShapes = 10'000;

/// A loaded state may vouch for anything, so the claim must at least survive a search for a pole.
Certificate final_certificate(const Tree& tree, const Box& box) {
    const auto own = tree.vouched_for ? certify_as_fraction(tree.expression, box) : std::nullopt;
    if (own) {
        return own->verdict == Verdict::Broken ? *own : Certificate{Verdict::Holds, {}};
    }
    return certify(tree.expression, box, kBoxesAtTheEnd);
}

}  // namespace

void assess_plainly(Tree& tree, const Context& context) {
    tree.loss = context.language().allows(tree.expression) ? loss_of(tree, context) : kInfinity;
    tree.score = real(context.rows.count()) * std::log(context.rows.loss.excess(tree.loss));
    if (context.rows.loss.traits().is_akaike) {
        tree.score += capped_akaike_penalty(real(tree.expression.count(Op::Constant)),
                                            real(context.rows.count()));
    }
}

TreeSearch::TreeSearch(const Data& data, const TreeOptions& options)
    : task_(data, options), random_(options.seed, kSerialStream) {}

bool TreeSearch::is_wanted(const Tree& tree) const {
    return contends(tree) ||
           ((tree.safe || front_.would_lead(tree.score)) && front_.admits(tree.merit()));
}

/// Under a little noise many formulas fit alike, and a law stands out only by its round constants.
bool TreeSearch::contends(const Tree& tree) const {
    return tree.variance < kLawlikeVariance && tree.safe &&
           tree.expression.size() <= kLargestContender && !task_.options.classic &&
           rounds_as_it_goes() && !front_.entries().empty() &&
           tree.score < front_.chosen().merit.score + kWorthOfRounding &&
           !rounded_shapes_.contains(tree.shape);
}

void TreeSearch::offer(const Tree& tree) {
    if (contends(tree)) {
        contenders_.push_back(tree);
    }
    if (tree.safe || front_.would_lead(tree.score)) {
        front_.offer(tree, tree.merit());
    }
}

void TreeSearch::offer_all(const std::vector<Tree>& trees) {
    std::for_each(trees.begin(), trees.end(), [&](const Tree& tree) { offer(tree); });
}

void TreeSearch::round_contenders(const Budget& budget) {
    std::vector<Tree> trees = std::exchange(contenders_, {});
    std::stable_sort(trees.begin(), trees.end(), scores_better);
    if (rounded_shapes_.size() > kMostRoundedShapes) {
        rounded_shapes_ = {};
    }
    const Index room = rounding_work_ < kRoundingShare * effort_.work ? kRoundedAtOnce : 0;
    std::vector<Tree> chosen;
    for (Tree& tree : trees) {
        if (length(chosen) < room && contends(tree)) {
            rounded_shapes_.insert(tree.shape);
            chosen.push_back(std::move(tree));
        }
    }
    const double before = effort_.work;
    share_out(length(chosen), budget, [&](Index i, const Context& context) {
        chosen[i] = in_shortest_form(std::move(chosen[i]), context);
    });
    rounding_work_ += effort_.work - before;
    offer_all(chosen);
}

Tree TreeSearch::first_tree(const Context& context) { return constant_tree(context); }

Tree TreeSearch::as_given(const Expression& start, const Context& context) const {
    Tree tree{start};
    reduce_phases(tree.expression, task_.data.box);
    if (task_.options.classic) {
        assess_plainly(tree, context);
    } else {
        fit(tree, 0, 0.0, context, Precision::Plain);
        assess(tree, context);
        const auto as_fraction =
            tree.safe ? std::nullopt : certify_as_fraction(tree.expression, task_.data.box);
        if (as_fraction && as_fraction->verdict == Verdict::Holds) {
            return as_certified(tree.expression, context);
        }
    }
    return tree;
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
    for (const Expression& start : task_.options.start) {
        // Also as it stands, so that the result can't be worse.
        trees.push_back(as_given(start, context));
        const std::vector<Tree> variants = variants_of(start, context);
        trees.insert(trees.end(), variants.begin(), variants.end());
    }
    offer_all(trees);
    trees.erase(std::remove_if(trees.begin(), trees.end(),
                               [](const Tree& tree) { return !(tree.score < kInfinity); }),
                trees.end());
    if (!task_.options.start.empty() && !trees.empty()) {
        begin_with(trees);
    }
}

void TreeSearch::step(const Budget& budget) {
    if (!std::exchange(begun_, true) && !task_.options.classic) {
        begin(context(budget));
    }
    if (!task_.inputs.empty() &&
        (front_.entries().empty() ? task_.options.classic : !budget.expired())) {
        explore(budget);
        round_contenders(budget);
    }
    if (front_.entries().empty()) {
        Tree constant = constant_tree(context(budget));
        assess_plainly(constant, context(budget));
        offer(constant);
    }
    if (front_.entries().empty()) {
        throw NoFiniteModel();
    }
    if (task_.sample.loss.is_exact(front_.chosen().merit.loss)) {
        work_when_exact_ = std::min(work_when_exact_, effort_.work);
    }
}

std::vector<Tree> TreeSearch::trees() const {
    std::vector<Tree> trees{front_.chosen().model};
    for (const auto& entry : front_.entries()) {
        if (&entry != &front_.chosen()) {
            trees.push_back(entry.model);
        }
    }
    return trees;
}

std::vector<Tree> TreeSearch::polished_trees(const Budget& budget) {
    front_.until_choice_stays(
        [&](const Tree& chosen) { offer_all(smaller_trees(chosen, context(budget))); });
    std::vector<Tree> polished = trees();
    parallel_for(length(polished), task_.options.threads, [&](Index i) {
        Random unused(0, 0);
        Effort uncounted;
        polished[i] =
            as_a_person_writes(polished[i], {task_, task_.sample, unused, uncounted, budget});
    });
    polished.insert(polished.begin(),
                    refitted(*std::min_element(polished.begin(), polished.end(), scores_better),
                             context(budget)));
    // Round constants cost a little accuracy, so the most accurate tree also runs as it is.
    const Tree& closest = front_.entries().back().model;
    if (!task_.sample.loss.is_exact(closest.loss)) {
        const auto has_only_lost = [&](const Tree& tree) {
            return tree.expression.size() >= closest.expression.size() && tree.fitted_rows == 0 &&
                   tree.loss > closest.loss + 1e-6 * std::abs(closest.loss);
        };
        polished.erase(std::remove_if(polished.begin(), polished.end(), has_only_lost),
                       polished.end());
    }
    polished.emplace_back(closest).score += 1e-3;
    return polished;
}

void TreeSearch::finish(const Budget& budget) {
    std::vector<Tree> trees = task_.options.classic ? this->trees() : polished_trees(budget);
    std::vector<Finalist> finalists;
    double worst = -kInfinity;
    for (const Tree& tree : trees) {
        finalists.push_back({tree.expression, tree.score});
        worst = std::max(worst, tree.score);
    }
    for (const Expression& start : task_.options.start) {
        const Tree& given = trees.emplace_back(as_given(start, context(budget)));
        // One that can't be scored, as with more constants than rows, ranks last.
        finalists.push_back(
            {given.expression, given.score < kInfinity ? given.score + 1e-3 : worst + 1.0, true});
    }
    const Front<Index> settled =
        settle(finalists, task_.data, *task_.options.objective, task_.options.threads, budget);
    fitted_rows_ = std::max(trees.front().fitted_rows, task_.sample.count());
    result_ = settled.mapped([&](Index i) {
        return FoundTree{trees[i].expression, final_certificate(trees[i], task_.data.box)};
    });
}

double TreeSearch::finishing_work() const {
    const bool polishes = !task_.options.classic && !front_.entries().empty();
    return settling_work(4 * front_.total_size(), task_.data) +
           (polishes ? tree_polishing_work(front_.chosen().merit.size, task_) : 0.0);
}

Status TreeSearch::status() const {
    if (front_.entries().empty()) {
        return {effort_};
    }
    const Merit& merit = result_.entries().empty() ? front_.chosen().merit : result_.chosen().merit;
    // The longer an exact formula, the likelier that there is a shorter one.
    const double longer = square(std::clamp(real(merit.size) / 7.0, 1.0, 2.5));
    const bool exact =
        effort_.work >=
        work_when_exact_ + (task_.options.classic ? 0.0 : longer * work_after_exact());
    return {effort_,
            merit.loss,
            merit.score,
            merit.size,
            exact,
            task_.inputs.empty() ? 1.0 : share_done(),
            front_.chosen().model.expression,
            false,
            fitted_rows_};
}

void TreeSearch::persist(Archive& archive) {
    archive.inputs = task_.data.inputs.cols();
    archive(begun_, front_, random_, effort_, batches_, contenders_, rounded_shapes_,
            rounding_work_, work_when_exact_);
    for (const auto& entry : front_.entries()) {
        archive.require(entry.merit.size == entry.model.expression.size());
    }
}

}  // namespace cfr
