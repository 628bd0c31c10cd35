#include "methods/portfolio/transformed_search.hpp"

#include "trees/pruning.hpp"

namespace cfr {
constexpr std::uint64_t kTransformedStream = 3'000;

TransformedSearch::TransformedSearch(const Problem& problem, const SearchOptions& options,
                                     SearchMaker maker)
    : TreeSearch(problem, options),
      maker_(std::move(maker)),
      rows_(problem.data(), problem.objective,
            problem.data().at_most(kTransformedRows, Random(options.seed, kTransformedStream))) {}

void TransformedSearch::explore(const Budget& budget) {
    const Context own = context(budget);
    if (work_left_ <= 0.0) {
        transform(own);
    }
    if (!subsearch_) {
        return;
    }
    Effort spent;
    subsearch_->step(budget, spent);
    spend(spent);
    work_left_ -= spent.work + kLeastStepWork;

    const Front<Tree>& found = subsearch_->search().front();
    const double score = found.chosen().merit.score;
    const double before = front().chosen().merit.score;
    for (const auto& [tree, merit, was_chosen, is_kept] : found.entries()) {
        double& taken = taken_.try_emplace(merit.size, kInfinity).first->second;
        if (merit.score < std::min(score + kWithinChoice, taken)) {
            taken = merit.score;
            offer(fitted_and_judged(transformation_.around(tree.expression), own).value_or(Tree()));
        }
    }
    // A transformation lasts while it makes large gains, or improves on all others.
    if (score < marked_score_ - kLargeGain * real(rows_.count()) ||
        front().chosen().merit.score < before - kProgress) {
        marked_score_ = score;
        work_left_ = std::max(work_left_, kTransformedWork);
    }
}

void TransformedSearch::transform(const Context& context) {
    subsearch_.reset();
    if (auto posed = draw_transformation(front().chosen().model, rows_, false, context)) {
        transformation_ = std::move(posed->transformation);
        const Index drawn = kTransformedNodes - context.random.below(kTransformedNodes / 2);
        most_nodes_ = std::min(context.language().most_nodes, drawn);
        if (set_up()) {
            subsearch_->begin(std::move(posed->response), {}, context.random);
            work_left_ = kTransformedWork * (1.0 + kWorkGrowth * real(tried_++));
            marked_score_ = kInfinity;
            taken_.clear();
        }
    }
}

/// Sets up the transformation's inputs. False if they aren't finite.
bool TransformedSearch::set_up() {
    inputs_ = std::make_unique<DerivedInputs>(transformation_.reduction.groups, rows_.inputs());
    if (inputs_->finite()) {
        subsearch_.emplace(problem().by_least_squares(), inputs_->data(), most_nodes_, options(),
                           maker_);
    }
    return subsearch_.has_value();
}

void TransformedSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    bool posed = subsearch_.has_value();
    archive(transformation_, most_nodes_, tried_, work_left_, marked_score_, taken_, posed);
    // Without a transformation, work that is left would never be used up.
    archive.require(posed || work_left_ <= 0.0);
    if (posed) {
        archive.require(!archive.loading() ||
                        (most_nodes_ > 0 && !transformation_.reduction.groups.empty() && set_up()));
        subsearch_->persist(archive);
        archive.require(subsearch_->has_begun());
    }
}

}  // namespace cfr
