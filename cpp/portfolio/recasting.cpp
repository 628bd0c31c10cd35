#include "portfolio/recasting.hpp"

#include <algorithm>
#include <utility>

#include "trees/pruning.hpp"

namespace cfr {
namespace {

constexpr Index kViewRows = 200;
constexpr Index kViewNodes = 30;
constexpr double kViewWork = 3e7;
constexpr double kStride = 2.0;         // A fall in the logarithm of the error
constexpr double kWithinChoice = 25.0;  // On all rows, a score so much worse may turn out better
constexpr std::uint64_t kViewStream = 3'000;

}  // namespace

RecastingSearch::RecastingSearch(const Data& data, const TreeOptions& options, SearchMaker maker)
    : TreeSearch(data, options),
      maker_(std::move(maker)),
      rows_(data, *options.objective, data.at_most(kViewRows, Random(options.seed, kViewStream))) {}

void RecastingSearch::explore(const Budget& budget) {
    const Bench own = bench(budget);
    if (work_left_ <= 0.0) {
        recast(own);
    }
    if (!pursuit_) {
        return;
    }
    Effort spent;
    pursuit_->step(budget, spent);
    spend(spent);
    work_left_ -= spent.work + 1e5;

    const Front<Tree>& found = pursuit_->search().front();
    const double score = found.chosen().merit.score;
    const double before = front().chosen().merit.score;
    for (const auto& [tree, merit, was_chosen, is_kept] : found.entries()) {
        double& taken = taken_.try_emplace(merit.size, kInfinity).first->second;
        if (merit.score < std::min(score + kWithinChoice, taken)) {
            taken = merit.score;
            if (const std::optional<Tree> whole = adopted(view_.around(tree.expression), own)) {
                offer(*whole);
            }
        }
    }
    // A view lasts while it makes strides, or gains on all others.
    if (score < marked_score_ - kStride * real(rows_.count()) ||
        front().chosen().merit.score < before - 1.0) {
        marked_score_ = score;
        work_left_ = std::max(work_left_, kViewWork);
    }
}

void RecastingSearch::recast(const Bench& bench) {
    pursuit_.reset();
    if (std::optional<PosedView> posed = draw_view(front().chosen().model, rows_, false, bench)) {
        view_ = std::move(posed->view);
        most_nodes_ = std::min<Index>(bench.language().most_nodes,
                                      kViewNodes - bench.random.below(kViewNodes / 2));
        if (pose()) {
            pursuit_->begin(std::move(posed->aim), {}, bench.random);
            work_left_ = kViewWork * (1.0 + 0.1 * real(views_++));
            marked_score_ = kInfinity;
            taken_.clear();
        }
    }
}

/// Sets up the view's inputs. False if they aren't finite.
bool RecastingSearch::pose() {
    inputs_ = std::make_unique<DerivedInputs>(view_.reduction.groups, rows_.inputs());
    if (inputs_->finite()) {
        TreeOptions options = task().options;
        options.objective = &find_objective("mse");
        options.language.most_nodes = most_nodes_;
        pursuit_.emplace(inputs_->data(), options, maker_);
    }
    return pursuit_.has_value();
}

void RecastingSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    bool posed = pursuit_.has_value();
    archive(view_, most_nodes_, views_, work_left_, marked_score_, taken_, posed);
    // Without a view, work that is left would never be used up.
    archive.require(posed || work_left_ <= 0.0);
    if (posed) {
        archive.require(!archive.loading() ||
                        (most_nodes_ > 0 && !view_.reduction.groups.empty() && pose()));
        pursuit_->persist(archive);
        archive.require(pursuit_->has_begun());
    }
}

}  // namespace cfr
