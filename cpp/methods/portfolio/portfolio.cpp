#include "methods/portfolio/portfolio.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "methods/fraction/fraction_search.hpp"
#include "methods/gp/gp_search.hpp"
#include "methods/grammar/beam.hpp"
#include "methods/mcts/regrowing_search.hpp"
#include "methods/portfolio/power_laws.hpp"
#include "methods/portfolio/sparse_sums.hpp"
#include "methods/portfolio/transformed_search.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {
namespace {

constexpr double kBoost = 1.5;         // Shares that a gain adds
constexpr double kPromiseLasts = 5e7;  // In units of work
constexpr double kShortestRound = 4e6;
constexpr double kLongestRound = 6e7;
constexpr double kLargestDebt = 1e13;  // Far above any step's work

}  // namespace

Portfolio::Portfolio(const Problem& problem, const SearchOptions& options,
                     const PortfolioOptions& members)
    : TreeSearch(problem, options) {
    Language language = problem.language();
    language.most_nodes = std::min(language.most_nodes, members.bred.most_nodes);
    const Problem sized = this->problem().with(language);
    language.operators &= members.bred.operators;
    for (const Expression& start : options.start) {
        language.make_room_for(start);
    }
    const Problem bred = sized.with(language);
    const auto enlist = [&](auto search, Shares shares) {
        TreeSearch* peer = search.get();
        members_.emplace_back(std::move(search), peer, shares);
    };

    enlist(std::make_unique<GpSearch>(bred, options, members.gp), {0.2, 0.6});
    if (auto power_laws = std::make_unique<PowerLawSearch>(bred, options); power_laws->applies()) {
        enlist(std::move(power_laws), {members.transforms ? 0.12 : 0.05, 0.04});
    }
    enlist(std::make_unique<mcts::RegrowingSearch>(bred, options, members.mcts), {0.2, 0.1});
    if (members.transforms && language.is_affine()) {
        enlist(std::make_unique<TransformedSearch>(sized, options, for_parts(members)),
               {0.35, 0.02});
        enlist(std::make_unique<SparseSumSearch>(sized, options), {0.3, 0.02});
    }

    // These two have languages and prices of their own, so they only leave out what we couldn't
    // take.
    const SearchOptions afresh{options.seed, options.threads, options.breadth};
    grammar::Options sentences = members.grammar;
    sentences.most_length = std::min(sentences.most_length, language.most_nodes);
    const auto is_lacking = [&](std::uint8_t kind) {
        return !problem.language().has(grammar::kFactorKinds[kind].op);
    };
    sentences.kinds.erase(
        std::remove_if(sentences.kinds.begin(), sentences.kinds.end(), is_lacking),
        sentences.kinds.end());
    members_.push_back(
        {std::make_unique<grammar::BeamSearch>(sized.with(members.sentences), afresh, sentences),
         nullptr,
         {0.05, 0.05}});
    if (std::optional<FractionOptions> fraction = members.fraction) {
        fraction->depth = problem.language().has(Op::Div) ? fraction->depth : 0;
        members_.push_back(
            {std::make_unique<FractionSearch>(problem.with(Language{}), afresh, *fraction),
             nullptr,
             {0.03, 0.2}});
    }
}

SearchMaker Portfolio::for_parts(PortfolioOptions members) {
    members.fraction.reset();
    members.transforms = false;
    return [members](const Problem& problem, const SearchOptions& options) {
        return std::make_unique<Portfolio>(problem, options, members);
    };
}

void Portfolio::grant_work() {
    const bool lawlike =
        front().chosen().model.variance < kLawlikeVariance || effort().work < kLongestRound;
    const auto share = [&](const Member& member) {
        return member.done ? 0.0
                           : (lawlike ? member.shares.law : member.shares.rough) *
                                 (1.0 + kBoost * member.promise);
    };
    const double total =
        std::accumulate(members_.begin(), members_.end(), 0.0,
                        [&](double sum, const Member& member) { return sum + share(member); });
    // Short at first, when there is most to learn from each other.
    const double round =
        std::clamp(0.3 * effort().work, kShortestRound, kLongestRound) * real(options().breadth);
    while (total > 0.0 && std::none_of(members_.begin(), members_.end(), [](const Member& member) {
               return member.credit > 0.0 && !member.done;
           })) {
        for (Member& member : members_) {
            member.credit += round * share(member) / total;
        }
    }
}

double Portfolio::share_done() const {
    const auto is_done = [](const Member& member) { return member.done; };
    return std::all_of(members_.begin(), members_.end(), is_done) ? 1.0 : 0.0;
}

void Portfolio::explore(const Budget& budget) {
    grant_work();
    std::vector<std::vector<Tree>> found(members_.size());
    std::vector<Effort> efforts(members_.size());
    parallel_for(
        length(members_), options().threads,
        [&](Index i) {
            const OwnContext own(problem(), budget);
            found[i] = take_turn(members_[i], own);
            efforts[i] = own.effort;
        },
        true);
    for (Index i = 0; i < length(members_); ++i) {
        spend(efforts[i]);
        offer_all(found[i]);
    }
}

std::vector<Tree> Portfolio::take_turn(Member& member, const Context& context) const {
    std::vector<Tree> found;
    if (member.credit <= 0.0 || member.done) {
        return found;
    }
    for (const auto& entry : front().entries()) {
        if (member.peer != nullptr) {
            member.peer->offer(entry.model);
        }
    }
    Status status;
    while (member.credit > 0.0 && !member.done && !context.budget.expired()) {
        try {
            member.search->step(context.budget);
        } catch (const NoFiniteModel&) {  // The portfolio has one, so the others can go on.
            member.done = true;
            return found;
        }
        status = member.search->status();
        const Effort spent = status.effort - std::exchange(member.counted, status.effort);
        context.effort += spent;
        member.credit -= spent.work + 1e5;
        // The first member must go on, to use up the portfolio's work after an exact fit.
        member.done = status.done >= 1.0 && &member != members_.data();
    }
    if (member.peer != nullptr) {
        for (const auto& entry : member.peer->front().entries()) {
            found.push_back(entry.model);
        }
    } else if (status.score < member.score) {
        member.score = status.score;
        const Expression& expression = *status.model;
        if (std::optional<Tree> tree = fitted_and_judged(expression, context)) {
            found.push_back(std::move(*tree));
        }
        // Simplifying would lose a fraction's form, and with it the proof that it has no pole.
        found.push_back(judged_as_it_is(expression, context));
    }
    const double bar = front().chosen().merit.score;
    const bool gained = std::any_of(found.begin(), found.end(),
                                    [&](const Tree& tree) { return tree.score < bar - 1.0; });
    member.promise = gained ? 1.0 : member.promise * std::exp(-context.effort.work / kPromiseLasts);
    return found;
}

void Portfolio::Member::persist(Archive& archive) {
    archive.within(credit, -kLargestDebt, kInfinity);
    archive.within(promise, 0.0, 1.0);
    archive(score, done);
    search->persist(archive);
    counted = search->status().effort;
}

void Portfolio::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive(members_);
    for (const Member& member : members_) {
        archive.require(member.credit <= kLongestRound * real(options().breadth));
    }
}

}  // namespace cfr
