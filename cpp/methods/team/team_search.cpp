#include "methods/team/team_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "eval/interpreter.hpp"
#include "expression/interval.hpp"
#include "search/finish.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"
#include "trees/tree_polish.hpp"

namespace cfr {
namespace {

constexpr int kGenerationsInStep = 4;
constexpr int kMostSweeps = 100;
constexpr Index kStepsAfterExact = 3;
constexpr double kResponsePrecision = 1e-13;  // Relative to the largest member's values
constexpr Prices kTeamPrices{Criterion::Loss, 2.0};

Index total_size(const std::vector<Expression>& members) {
    Index nodes = 0;
    for (const Expression& member : members) {
        nodes += member.size();
    }
    return nodes;
}

}  // namespace

TeamSearch::TeamSearch(Problem problem, const SearchOptions& options, const GpOptions& gp,
                       Coupling& coupling, Index size)
    : problem_(std::move(problem)),
      data_(problem_.data()),
      coupling_(coupling),
      seed_(options.seed),
      current_{std::vector<Expression>(size, Expression::constant(0.0)),
               Matrix::Zero(data_.rows(), size)},
      random_(seed_, 0) {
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

template <class Change>
void TeamSearch::sweep(Team& team, const Budget& budget, const Change& change) {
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
                assign(team, member, change(std::move(*tree), context).expression);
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
    for (int i = 0; i < kMostSweeps; ++i) {
        if (score(current_) < score(best_)) {
            best_ = current_;
        }
        const double before = current_.error - coupling_.least_error();
        sweep(current_, budget, [](Tree tree, const Context&) { return tree; });
        if (!(current_.error - coupling_.least_error() < 0.97 * before)) {
            break;
        }
    }
    if (score(current_) < score(best_)) {
        best_ = current_;
    }
    if (!(best_.error < kInfinity)) {
        throw NoFiniteModel();
    }
    first_error_ = first_error_ < kInfinity ? first_error_ : best_.error;
    exact_steps_ = best_.error - coupling_.least_error() <= exact_excess() ? exact_steps_ + 1 : 0;
}

void TeamSearch::finish(const Budget& budget) {
    Team tidy = best_;
    sweep(tidy, budget, [](Tree tree, const Context& context) {
        return refined<TreeCandidate>(as_a_person_writes(std::move(tree), context), context);
    });
    if (score(tidy) <= score(best_) + kTeamPrices.node) {
        best_ = std::move(tidy);
    }
}

double TeamSearch::exact_excess() const {
    return 1e-11 * (first_error_ - coupling_.least_error()) + kTiny;
}

double TeamSearch::score(const Team& team) const {
    const double excess = std::max(team.error - coupling_.least_error(),
                                   first_error_ < kInfinity ? exact_excess() : 0.0);
    // The error is a size and not a square, so each output counts twice.
    return cfr::score({2.0 * real(team.outputs.size()), excess}, {real(total_size(team.members))},
                      kTeamPrices);
}

double TeamSearch::finishing_work() const {
    return real(length(current_.members)) * (5e6 + 2'000.0 * real(data_.rows()));
}

Status TeamSearch::status() const {
    return {effort_, best_.error, score(best_), total_size(best_.members),
            exact_steps_ > kStepsAfterExact};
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
