#include "methods/gp/island.hpp"

#include <algorithm>
#include <utility>

#include "methods/gp/breeding.hpp"
#include "trees/pruning.hpp"
#include "trees/restart.hpp"
#include "trees/tree_fit.hpp"
#include "trees/tree_search.hpp"

namespace cfr {
namespace {

constexpr double kMutateAgainChance = 0.15;
constexpr double kWithinReach = 8.0;  // How far an estimate may be from the rival and still win
constexpr Index kRememberedShapes = 4'096;
constexpr Index kRememberedByAll = 1'024 * kRememberedShapes;
constexpr std::uint64_t kMostTries =
    3;  // Another start can find another optimum of the same shape.

}  // namespace

Island::Island(const Problem& problem, const GpOptions& options, Index capacity, Random random)
    : problem_(problem), options_(options), capacity_(capacity), random_(random) {
    most_nodes_ = draw_size_limit(problem_.language(), random_);
}

void Island::restart(const Front<Tree>& front) {
    most_nodes_ = draw_size_limit(problem_.language(), random_);
    repopulate({start_from(front, most_nodes_, random_)});
}

void Island::repopulate(std::vector<Tree> founders) {
    members_ = std::move(founders);
    std::stable_sort(members_.begin(), members_.end(), scores_better);
    members_.resize(std::min(length(members_), capacity_));
    tried_.clear();
    best_score_ = kInfinity;
    idle_ = 0;
}

void Island::advance(const std::vector<Tree>& donors, const Budget& budget) {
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
        std::for_each(children_.begin(), children_.end(),
                      [&](const Tree& child) { admit(child, members_); });
    }
    idle_ = members_.front().score < best_score_ - 1.0 ? 0 : idle_ + 1;
    best_score_ = idle_ == 0 ? members_.front().score : best_score_;
}

void Island::breed(const std::vector<Tree>& donors, const Context& context) {
    Tree child = tournament(members_, options_.tournament, random_);
    const double parent_estimate = child.estimate;
    double parents_loss = child.loss;
    bool changed = false;
    const auto become = [&](const std::optional<Expression>& expression) {
        std::optional<Tree> next = expression ? make_tree(*expression, context) : std::nullopt;
        if (next && !is_worn_out(next->shape)) {
            next->variance = std::max(child.variance, 1e-6);
            fit(*next, kBriefFit, context);
            if (next->estimate < kInfinity) {
                child = std::move(*next);
                changed = true;
            }
        }
    };
    if (random_.chance(options_.crossover_chance)) {
        const Tree& donor = !donors.empty() && random_.chance(0.7)
                                ? random_.pick(donors)
                                : tournament(members_, options_.tournament, random_);
        parents_loss = 0.5 * (parents_loss + donor.loss);
        become(cross(child, donor, context));
    }
    for (int i = 0; i < 3 && random_.chance(i == 0 ? options_.mutation_chance : kMutateAgainChance);
         ++i) {
        become(mutate(child, context));
    }
    // Trimming and a longer fit gain only so much.
    const double hope = 30.0 + 0.01 * real(context.rows.count());
    if (changed &&
        (!options_.elitism || child.estimate < std::max(parent_estimate, rival_of(child)) + hope)) {
        prune(child, most_nodes_, context);
        const bool contends = !options_.elitism || child.estimate < rival_of(child) + kWithinReach;
        if (contends && child.expression.size() <= most_nodes_) {
            fit(child, kUsualFit, context);
            judge(child, context);
            if (child.score < kInfinity) {
                children_.push_back(child);
                if (options_.elitism) {
                    admit(child, members_);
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

bool Island::is_worn_out(std::uint64_t shape) {
    if (tried_.empty()) {
        // The islands of a vast population share the memory that a thousand would have.

        tried_.resize(std::clamp(kRememberedByAll * capacity_ / options_.population, capacity_,
                                 kRememberedShapes));
    }
    std::uint64_t& slot = tried_[(shape >> 8U) % tried_.size()];
    const std::uint64_t tries = (slot ^ shape) >> 8U == 0 ? slot & 0xffU : 0;
    slot = (shape & ~std::uint64_t{0xff}) | std::min(tries + 1, kMostTries);
    return tries >= kMostTries;
}

/// The score that a child must beat: that of the member of its size, or else of the worst.
double Island::rival_of(const Tree& child) const {
    for (const Tree& member : members_) {
        if (member.expression.size() == child.expression.size()) {
            return member.score;
        }
    }
    return length(members_) < capacity_ ? kInfinity : members_.back().score;
}

/// With one member of each size, a good tree can't fill the island with its own variants.
void Island::admit(const Tree& child, std::vector<Tree>& members) const {
    const auto twin = std::find_if(members.begin(), members.end(), [&](const Tree& member) {
        return member.expression.size() == child.expression.size();
    });
    if (twin != members.end()) {
        if (!scores_better(child, *twin)) {
            return;
        }
        members.erase(twin);
    }
    members.insert(std::upper_bound(members.begin(), members.end(), child, scores_better), child);
    members.resize(std::min(length(members), capacity_));
}

}  // namespace cfr
