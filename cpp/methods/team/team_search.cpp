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
constexpr double kPricePerNode = 2.0;

Index total_size(const std::vector<Expression>& members) {
    Index nodes = 0;
    for (const Expression& member : members) {
        nodes += member.size();
    }
    return nodes;
}

}  // namespace

TeamSearch::TeamSearch(const Data& data, Coupling& coupling, Index size, const GpOptions& options)
    : data_(data),
      coupling_(coupling),
      options_(options),
      current_{std::vector<Expression>(size, Expression::constant(0.0)),
               Matrix::Zero(data.rows(), size)},
      random_(options.trees.seed, 0) {
    for (Index member = 0; member < size; ++member) {
        subsearches_.emplace_back(data, options.trees, GpSearch::for_parts(options));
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
        const Subproblem problem(data_, response_of(team, member));
        const TreeTask task(problem.data(), options_.trees);
        effort_.work +=
            100.0 * real(task.sample.count()) + settling_work(team.members[member].size(), data_);
        const Context context{task, task.sample, random_, effort_, budget};
        if (std::optional<Tree> tree = make_tree(team.members[member], context)) {
            fit(*tree, 4, 0.1, context, Precision::Full);
            prune(*tree, context.language().most_nodes, context);
            const bool was_safe =
                certify(team.members[member], data_.box, 32).verdict == Verdict::Holds;
            assess(*tree, context);
            if (tree->score < kInfinity && (tree->safe || !was_safe)) {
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
        return refitted(as_a_person_writes(std::move(tree), context), context);
    });
    if (score(tidy) <= score(best_) + kPricePerNode) {
        best_ = std::move(tidy);
    }
}

double TeamSearch::exact_excess() const {
    return 1e-11 * (first_error_ - coupling_.least_error()) + kTiny;
}

double TeamSearch::score(const Team& team) const {
    const double excess = std::max(team.error - coupling_.least_error(),
                                   first_error_ < kInfinity ? exact_excess() : 0.0);
    return 2.0 * real(team.outputs.size()) * std::log(excess) +
           kPricePerNode * real(total_size(team.members));
}

double TeamSearch::finishing_work() const {
    return real(length(current_.members)) * (5e6 + 2'000.0 * real(data_.rows()));
}

Status TeamSearch::status() const {
    return {effort_, best_.error, score(best_), total_size(best_.members),
            exact_steps_ > kStepsAfterExact};
}

std::vector<FoundTree> TeamSearch::result() const {
    std::vector<FoundTree> found;
    found.reserve(best_.members.size());
    for (const Expression& member : best_.members) {
        found.push_back({member, certify(member, data_.box, 5'000)});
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
