#include "methods/portfolio/portfolio.hpp"

#include "methods/fraction/fraction_search.hpp"
#include "methods/gp/gp_search.hpp"
#include "methods/grammar/beam.hpp"
#include "methods/mcts/regrowing_search.hpp"
#include "methods/portfolio/like_terms.hpp"
#include "methods/portfolio/power_laws.hpp"
#include "methods/portfolio/sparse_sums.hpp"
#include "methods/portfolio/standard_curves.hpp"
#include "methods/portfolio/transformed_search.hpp"
#include "search/mixture.hpp"
#include "trees/pruning.hpp"

namespace cfr {
namespace {

/// No fit is close to such a target until it is the law.
bool spans_decades(const Problem& problem) {
    const Array sizes = problem.data().observed.target(problem.screening().source_rows).abs();
    const double small = quantile(sizes, 0.1);
    return small > 0.0 && sizes.maxCoeff() > kLawlikeSpan * small;
}

}  // namespace

Portfolio::Portfolio(const Problem& problem, const SearchOptions& given,
                     const PortfolioOptions& members)
    : FreeFormSearch(problem, given) {
    SearchOptions options = given;
    options.seeds.clear();  // The members get them from our front.
    Language language = problem.language();
    language.most_nodes = std::min(language.most_nodes, members.bred.most_nodes);
    const Problem sized = this->problem().with(language);
    language.undrawn = ~members.bred.operators;
    for (const Expression& start : options.start) {
        language.make_room_for(start);
    }
    const Problem bred = sized.with(language);
    const auto enlist = [&](std::unique_ptr<TreeSearch> search, Shares shares) {
        TreeSearch* peer = search.get();
        members_.push_back({std::move(search), peer, shares});
    };

    enlist(std::make_unique<GpSearch>(bred, options, members.gp), kGpShares);
    if (auto power_laws = std::make_unique<PowerLawSearch>(bred, options); power_laws->applies()) {
        enlist(std::move(power_laws), members.transforms ? kPowerLawShares : kPartPowerLawShares);
    }
    if (auto curves = std::make_unique<CurveSearch>(bred, options, members.standard_curves);
        curves->applies()) {
        enlist(std::move(curves), kCurveShares);
    }
    enlist(std::make_unique<mcts::RegrowingSearch>(bred, options, members.mcts), kMctsShares);
    if (members.transforms && language.is_affine()) {
        enlist(std::make_unique<TransformedSearch>(sized, options, for_parts(members)),
               kTransformedShares);
        enlist(std::make_unique<SparseSumSearch>(sized, options), kSparseSumShares);
        enlist(std::make_unique<LikeTermSearch>(bred, options),
               problem.inputs.size() == 1 ? kLikeTermShares : kLikeTermSharesOfMany);
    }

    // The next two have their own languages and prices, less the operators that ours lacks.
    const SearchOptions afresh{options.seed, options.threads, options.breadth};
    grammar::Options sentences = members.grammar;
    sentences.most_length = std::min(sentences.most_length, language.most_nodes);
    const auto is_lacking = [&](std::uint8_t kind) {
        return !problem.language().has(grammar::kFactorKinds[kind].op);
    };
    auto& kinds = sentences.kinds;
    kinds.erase(std::remove_if(kinds.begin(), kinds.end(), is_lacking), kinds.end());
    auto beam =
        std::make_unique<grammar::BeamSearch>(sized.with(members.sentences), afresh, sentences);
    members_.push_back({std::move(beam), nullptr, kGrammarShares});
    if (std::optional<FractionOptions> fraction = members.fraction) {
        fraction->depth = problem.language().has(Op::Div) ? fraction->depth : 0;
        auto search = std::make_unique<FractionSearch>(problem.with(Language{}), afresh, *fraction);
        members_.push_back({std::move(search), nullptr, kFractionShares});
    }
}

SearchMaker Portfolio::for_parts(PortfolioOptions members) {
    members.fraction.reset();
    members.transforms = false;
    return [members](const Problem& problem, const SearchOptions& options) {
        return std::make_unique<Portfolio>(problem, options, members);
    };
}

double Portfolio::work_after_exact() const { return kPortfolioWorkAfterExact; }

void Portfolio::grant_work() {
    const bool lawlike = front().chosen().model.variance < kLawlikeVariance ||
                         effort().work < kRound.high || spans_decades(problem());
    const auto share = [&](const Member& member) {
        const double base = lawlike ? member.shares.law : member.shares.rough;
        return member.done ? 0.0 : base * (1.0 + kBoost * member.recent_gain);
    };
    const auto add_share = [&](double sum, const Member& member) { return sum + share(member); };
    const double total = std::accumulate(members_.begin(), members_.end(), 0.0, add_share);
    const double round = kRound.clamp(kRoundGrowth * effort().work) * real(options().breadth);
    const auto is_owed = [](const Member& member) { return member.credit > 0.0 && !member.done; };
    while (total > 0.0 && std::none_of(members_.begin(), members_.end(), is_owed)) {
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
    const auto turn = [&](Index i) {
        const OwnContext own(problem(), budget);
        found[i] = take_turn(members_[i], own);
        efforts[i] = own.effort;
    };
    parallel_for(length(members_), options().threads, turn, true);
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
        member.credit -= spent.work + kLeastStepWork;
        // The first member must go on, to use up the portfolio's work after an exact fit.
        member.done = status.done >= 1.0 && &member != members_.data();
    }
    if (member.peer != nullptr) {
        for (const auto& entry : member.peer->front().entries()) {
            found.push_back(entry.model);
        }
        found.insert(found.end(), member.peer->runners_up().begin(),
                     member.peer->runners_up().end());
    } else if (status.score < member.score) {
        member.score = status.score;
        CFR_CHECK(status.model.has_value());
        found.push_back(fitted_and_judged(*status.model, context).value_or(Tree()));
        // Simplifying would lose a fraction's form, and with it the proof that it has no pole.
        found.push_back(judged_as_it_is(*status.model, context));
    }
    const double bar = front().chosen().merit.score;
    const auto gains = [&](const Tree& tree) { return tree.score < bar - kProgress; };
    const double faded = member.recent_gain * std::exp(-context.effort.work / kGainLasts);
    member.recent_gain = std::any_of(found.begin(), found.end(), gains) ? 1.0 : faded;
    return found;
}

void Portfolio::Member::persist(Archive& archive) {
    constexpr double kLargestDebt = 1e13;  // It is far above any step's work.
    archive.within(credit, -kLargestDebt, kInfinity);
    archive.within(recent_gain, 0.0, 1.0);
    archive(score, done);
    search->persist(archive);
    counted = search->status().effort;
}

void Portfolio::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive(members_);
    for (const Member& member : members_) {
        archive.require(member.credit <= kRound.high * real(options().breadth));
    }
}

}  // namespace cfr
