#include "methods/gp/island.hpp"

#include "methods/gp/breeding.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {

Island::Island(const Problem& problem, const GpOptions& options, Index capacity, Random random)
    : problem_(problem), options_(options), capacity_(capacity), random_(random) {
    CFR_CHECK(capacity > 0);
}

void Island::restart_if_idle(const Front<Tree>& front) {
    if (idle_ >= kIdleGenerations) {
        most_nodes_ = draw_size_limit(problem_.language(), random_);
        repopulate({start_from(front, most_nodes_, random_)});
    }
}

void Island::repopulate(Trees trees) {
    members_ = std::move(trees);
    std::stable_sort(members_.begin(), members_.end(), scores_better);
    members_.resize(std::min(length(members_), capacity_));
    tried_.clear();
    best_score_ = kInfinity;
    idle_ = 0;
}

void Island::advance(const Trees& donors, const Budget& budget) {
    effort_ = {};
    children_.clear();
    births_.clear();
    if (budget.expired()) {
        return;
    }
    const Context context{problem_, problem_.sample(), random_, effort_, budget};
    if (members_.empty()) {
        repopulate({constant_tree(context)});
    }
    for (Index i = 0; i < capacity_ && !budget.expired(); ++i) {
        breed(donors, context);
    }
    if (!options_.elitism && !children_.empty()) {
        members_.clear();
        std::for_each(children_.begin(), children_.end(), [&](const Tree& child) { admit(child); });
    }
    idle_ = members_.front().score < best_score_ - kProgress ? 0 : idle_ + 1;
    best_score_ = idle_ == 0 ? members_.front().score : best_score_;
}

void Island::breed(const Trees& donors, const Context& context) {
    Tree child = tournament(members_, options_.tournament, random_);
    const double parent_estimate = child.estimate;
    double parents_loss = child.loss;
    bool changed = false;
    const auto become = [&](const std::optional<Expression>& expression) {
        std::optional<Tree> next = expression ? make_tree(*expression, context) : std::nullopt;
        if (next && !is_tabu(next->shape)) {
            next->variance = std::max(child.variance, kLeastFirstVariance);
            fit(*next, kBriefFit, context);
            if (next->estimate < kInfinity) {
                child = std::move(*next);
                changed = true;
            }
        }
    };
    if (random_.chance(options_.crossover_chance)) {
        const bool migrates = !donors.empty() && random_.chance(kMigrationChance);
        const Tree& donor =
            migrates ? random_.pick(donors) : tournament(members_, options_.tournament, random_);
        parents_loss = 0.5 * (parents_loss + donor.loss);
        become(cross(child, donor, context));
    }
    double chance = options_.mutation_chance;
    for (int i = 0; i < kMostMutations && random_.chance(chance); ++i) {
        chance = kMutateAgainChance;
        become(mutate(child, context));
    }
    const double bar = std::max(parent_estimate, rival_of(child));
    if (changed &&
        (!options_.elitism || child.estimate < bar + kPruningGain.at(real(context.rows.count())))) {
        prune(child, most_nodes_, context);
        const bool contends = !options_.elitism || child.estimate < rival_of(child) + kWithinReach;
        if (contends && child.expression.size() <= most_nodes_) {
            fit(child, kUsualFit, context);
            judge(child, context);
            if (child.score < kInfinity) {
                children_.push_back(child);
                if (options_.elitism) {
                    admit(child);
                }
            }
        }
    }
    if (options_.statistics && changed) {
        births_.push_back(
            {child.score < kInfinity ? child.loss : loss_of(child, context), parents_loss});
    }
}

void Island::persist(Archive& archive) {
    archive(most_nodes_, random_, effort_, members_, tried_, best_score_, idle_);
    archive.require(length(members_) <= capacity_);
}

bool Island::is_tabu(std::uint64_t shape) {
    if (tried_.empty()) {
        tried_.resize(std::clamp(kRememberedByAll * capacity_ / options_.population, capacity_,
                                 kRememberedShapes));
    }
    std::uint64_t& slot = tried_[(shape >> 8U) % tried_.size()];
    const std::uint64_t tries = (slot ^ shape) >> 8U == 0 ? slot & 0xffU : 0;
    slot = (shape & ~std::uint64_t{0xff}) | std::min(tries + 1, kMostTries);
    return tries >= kMostTries;
}

/// Finds the member of the child's size.
Trees::const_iterator Island::twin_of(const Tree& child) const {
    return std::find_if(members_.begin(), members_.end(), [&](const Tree& member) {
        return member.expression.size() == child.expression.size();
    });
}

/// A child must beat its twin, or else the worst member of a full island.
double Island::rival_of(const Tree& child) const {
    const double worst = length(members_) < capacity_ ? kInfinity : members_.back().score;
    const auto twin = twin_of(child);
    return twin != members_.end() ? twin->score : worst;
}

/// With one member of each size, a good tree can't fill the island with its own variants.
void Island::admit(const Tree& child) {
    if (const auto twin = twin_of(child); twin != members_.end()) {
        if (!scores_better(child, *twin)) {
            return;
        }
        members_.erase(twin);
    }
    members_.insert(std::upper_bound(members_.begin(), members_.end(), child, scores_better),
                    child);
    members_.resize(std::min(length(members_), capacity_));
}

}  // namespace cfr
