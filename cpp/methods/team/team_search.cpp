#include "methods/team/team_search.hpp"

#include "eval/interpreter.hpp"
#include "methods/team/tuning.hpp"
#include "trees/presentation.hpp"
#include "trees/pruning.hpp"

namespace cfr {
Index TeamSearch::Team::size() const {
    const auto add = [](Index nodes, const Expression& member) { return nodes + member.size(); };
    return std::accumulate(members.begin(), members.end(), Index{0}, add);
}

TeamSearch::TeamSearch(Problem problem, const SearchOptions& options, const GpOptions& gp,
                       Coupling& coupling, Index size)
    : problem_(std::move(problem)), coupling_(coupling), seed_(options.seed) {
    current_.members.assign(size, Expression::constant(0.0));
    current_.outputs.setZero(data_.rows(), size);
    for (Index member = 0; member < size; ++member) {
        subsearches_.emplace_back(problem_, data_, problem_.language().most_nodes, options,
                                  GpSearch::for_parts(gp));
    }
}

PartialResponse TeamSearch::response_of(const Team& team, Index member) {
    PartialResponse response = coupling_.response(team.outputs, member, effort_);
    response.precision = kResponsePrecision * team.outputs.colwise().norm().maxCoeff() /
                         std::sqrt(real(data_.rows()));
    return response;
}

void TeamSearch::assign(Team& team, Index member, const Expression& expression) const {
    if (const Array values = evaluate(expression, data_.inputs); values.allFinite()) {
        team.members[member] = expression;
        team.outputs.col(member) = values;
    }
}

void TeamSearch::evolve(Index member, const Budget& budget) {
    Subsearch& subsearch = subsearches_[member];
    subsearch.follow(response_of(current_, member), current_.members[member], random_);
    for (int generation = 0; generation < kGenerationsInStep; ++generation) {
        subsearch.step(budget, effort_);
        if (subsearch.search().status().exact) {
            break;
        }
    }
    assign(current_, member, subsearch.search().front().chosen().model.expression);
}

/// Refits each member in turn to what the others leave for it.
void TeamSearch::sweep(Team& team, bool polishes, const Budget& budget) {
    for (Index member = 0; member < length(team.members) && !budget.expired(); ++member) {
        const Subproblem part(problem_, data_, response_of(team, member),
                              problem_.language().most_nodes, seed_);
        const Problem problem = part.problem().with(kTreePrices, kTreeSampling);
        const Context context{problem, problem.sample(), random_, effort_, budget};
        effort_.spend(100.0 * real(context.rows.count()) +
                      cfr::finishing_work(team.members[member].size(), data_));
        if (std::optional<Tree> tree = make_tree(team.members[member], context)) {
            fit(*tree, kBriefFit, context, Precision::Full);
            prune(*tree, context.language().most_nodes, context);
            judge(*tree, context);
            if (tree->score < kInfinity &&
                (tree->safe || !context.allows({team.members[member]}, true, Rigour::Search))) {
                if (polishes) {
                    tree = refined<TreeCandidate>(as_a_person_writes(*tree, context), context);
                }
                assign(team, member, tree->expression);
            }
        }
    }
    team.error = coupling_.error(team.outputs, effort_);
}

void TeamSearch::step(const Budget& budget) {
    if (best_.members.empty()) {
        first_error_ = current_.error = coupling_.error(current_.outputs, effort_);
        best_ = current_;
    }
    for (Index member = 0; member < length(current_.members) && !budget.expired(); ++member) {
        evolve(member, budget);
    }
    current_.error = coupling_.error(current_.outputs, effort_);
    bool gains = true;
    for (int i = 0;; ++i) {
        if (score(current_) < score(best_)) {
            best_ = current_;
        }
        if (!gains || i == kMostSweeps) {
            break;
        }
        const double before = excess(current_.error);
        sweep(current_, false, budget);
        gains = excess(current_.error) < kSweepRatio * before;
    }
    if (!(best_.error < kInfinity)) {
        throw NoFiniteModel();
    }
    first_error_ = first_error_ < kInfinity ? first_error_ : best_.error;
    exact_steps_ = excess(best_.error) <= exact_excess() ? exact_steps_ + 1 : 0;
}

void TeamSearch::finish(const Budget& budget) {
    Team polished = best_;
    sweep(polished, true, budget);
    if (score(polished) <= score(best_) + kTeamPrices.node) {
        best_ = std::move(polished);
    }
}

double TeamSearch::exact_excess() const { return kExactShare * excess(first_error_) + kTiny; }

double TeamSearch::score(const Team& team) const {
    const double error =
        std::max(excess(team.error), first_error_ < kInfinity ? exact_excess() : 0.0);
    // The error is a size and not a square, so each output counts twice.
    const Evidence evidence{2.0 * real(team.outputs.size()), error};
    return cfr::score(evidence, {real(team.size())}, kTeamPrices);
}

double TeamSearch::finishing_work() const {
    return real(length(current_.members)) * (5e6 + 2'000.0 * real(data_.rows()));
}

Status TeamSearch::status() const {
    return {effort_, best_.error, score(best_), best_.size(), exact_steps_ > kStepsAfterExact};
}

std::vector<Found> TeamSearch::result() const {
    std::vector<Found> found;
    found.reserve(best_.members.size());
    for (const Expression& member : best_.members) {
        Effort uncounted;
        found.push_back({{member}, problem_.constraints.poles({member}, Rigour::Final, uncounted)});
    }
    return found;
}

void TeamSearch::persist(Archive& archive) {
    archive.inputs = data_.inputs.cols();
    archive(current_, best_, subsearches_, random_, effort_, first_error_, exact_steps_);
    for (const Team* team : {&current_, &best_}) {
        archive.require(team->members.size() == subsearches_.size() &&
                        team->outputs.cols() == length(subsearches_) &&
                        team->outputs.rows() == data_.rows());
    }
    coupling_.persist(archive);
}

}  // namespace cfr
