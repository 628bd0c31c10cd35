#include "team/team_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "expression/interpreter.hpp"
#include "expression/interval.hpp"
#include "expression/settle.hpp"
#include "trees/pruning.hpp"
#include "trees/tree_fit.hpp"
#include "trees/tree_polish.hpp"

namespace cfr {
namespace {

constexpr int kGenerationsInStep = 4;
constexpr int kMostSweeps = 100;
constexpr Index kStepsAfterExact = 3;
constexpr double kAimPrecision = 1e-13;  // Relative to the largest member's values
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
        pursuits_.emplace_back(data, options.trees, GpSearch::for_parts(options));
    }
}

Aim TeamSearch::aim_of(const Lineup& lineup, Index member) {
    Aim aim = coupling_.aim(lineup.outputs, member, effort_);
    aim.precision =
        kAimPrecision * lineup.outputs.colwise().norm().maxCoeff() / std::sqrt(real(data_.rows()));
    return aim;
}

void TeamSearch::assign(Lineup& lineup, Index member, const Expression& expression) const {
    if (const Array values = evaluate(expression, data_.inputs); values.allFinite()) {
        lineup.members[member] = expression;
        lineup.outputs.col(member) = values;
    }
}

void TeamSearch::evolve(Index member, const Budget& budget) {
    Pursuit& pursuit = pursuits_[member];
    pursuit.follow(aim_of(current_, member), current_.members[member], random_);
    for (int generation = 0; generation < kGenerationsInStep; ++generation) {
        pursuit.step(budget, effort_);
        if (pursuit.search().status().exact) {
            break;
        }
    }
    assign(current_, member, pursuit.search().front().chosen().model.expression);
}

template <class Change>
void TeamSearch::sweep(Lineup& lineup, const Budget& budget, const Change& change) {
    for (Index member = 0; member < length(lineup.members) && !budget.expired(); ++member) {
        const Subproblem problem(data_, aim_of(lineup, member));
        const TreeTask task(problem.data(), options_.trees);
        effort_.work +=
            100.0 * real(task.sample.count()) + settling_work(lineup.members[member].size(), data_);
        const Bench bench{task, task.sample, random_, effort_, budget};
        if (std::optional<Tree> tree = make_tree(lineup.members[member], bench)) {
            fit(*tree, 4, 0.1, bench, Precision::Full);
            trim(*tree, bench.language().most_nodes, bench);
            const bool was_safe =
                certify(lineup.members[member], data_.box, 32).poles == Poles::None;
            assess(*tree, bench);
            if (tree->score < kInfinity && (tree->safe || !was_safe)) {
                assign(lineup, member, change(std::move(*tree), bench).expression);
            }
        }
    }
    lineup.error = coupling_.error(lineup.outputs, effort_);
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
        sweep(current_, budget, [](Tree tree, const Bench&) { return tree; });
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
    Lineup tidy = best_;
    sweep(tidy, budget, [](Tree tree, const Bench& bench) {
        return refitted(tidied(std::move(tree), bench), bench);
    });
    if (score(tidy) <= score(best_) + kPricePerNode) {
        best_ = std::move(tidy);
    }
}

double TeamSearch::exact_excess() const {
    return 1e-11 * (first_error_ - coupling_.least_error()) + 1e-300;
}

double TeamSearch::score(const Lineup& lineup) const {
    const double excess = std::max(lineup.error - coupling_.least_error(),
                                   first_error_ < kInfinity ? exact_excess() : 0.0);
    return 2.0 * real(lineup.outputs.size()) * std::log(excess) +
           kPricePerNode * real(total_size(lineup.members));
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
    archive(current_, best_, pursuits_, random_, effort_, first_error_, exact_steps_);
    for (const Lineup* lineup : {&current_, &best_}) {
        archive.require(lineup->members.size() == pursuits_.size() &&
                        lineup->outputs.cols() == length(pursuits_) &&
                        lineup->outputs.rows() == data_.rows());
    }
    coupling_.persist(archive);
}

}  // namespace cfr
