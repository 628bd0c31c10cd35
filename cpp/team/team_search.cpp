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

/// One member's aim as data for a search.
struct TeamSearch::Problem {
    Problem(const Data& inputs, Aim own, double precision)
        : aim(std::move(own)),
          data{inputs.inputs,
               {{aim.target.data(), inputs.rows()},
                {aim.weight.data(), inputs.rows()},
                {nullptr, 0},
                {},
                precision},
               inputs.box,
               inputs.scaling} {
        aim.weight = aim.weight.max(1e-12 * aim.weight.maxCoeff() + 1e-300);
        aim.weight /= aim.weight.mean();
        const double centre = data.scaling.target_centre = (aim.weight * aim.target).mean();
        const double deviation = std::sqrt(distance(Array::Constant(inputs.rows(), centre)));
        data.scaling.target_scale = deviation > 0.0 ? deviation : 1.0;
    }

    [[nodiscard]] double distance(const Array& values) const {
        return (aim.weight * (aim.target - values).square()).mean();
    }

    Aim aim;
    Data data;
};

struct TeamSearch::Evolution {
    Evolution(std::unique_ptr<Problem> given, const GpOptions& options)
        : problem(std::move(given)), search(problem->data, options) {}

    std::unique_ptr<Problem> problem;
    GpSearch search;
    Effort counted;
};

TeamSearch::TeamSearch(const Data& data, Coupling& coupling, Index size, const GpOptions& options)
    : data_(data),
      coupling_(coupling),
      options_(options),
      current_{std::vector<Expression>(size, Expression::constant(0.0)),
               Matrix::Zero(data.rows(), size)},
      evolutions_(size),
      random_(options.trees.seed, 0) {}

TeamSearch::~TeamSearch() = default;

std::unique_ptr<TeamSearch::Problem> TeamSearch::problem_of(const Lineup& lineup, Index member) {
    const double largest =
        lineup.outputs.colwise().norm().maxCoeff() / std::sqrt(real(data_.rows()));
    return std::make_unique<Problem>(data_, coupling_.aim(lineup.outputs, member, effort_),
                                     kAimPrecision * largest);
}

void TeamSearch::assign(Lineup& lineup, Index member, const Expression& expression) const {
    if (const Array values = evaluate(expression, data_.inputs); values.allFinite()) {
        lineup.members[member] = expression;
        lineup.outputs.col(member) = values;
    }
}

void TeamSearch::evolve(Index member, const Budget& budget) {
    std::unique_ptr<Problem> problem = problem_of(current_, member);
    std::unique_ptr<Evolution>& evolution = evolutions_[member];
    // A population lives on for as long as its aim moves little beside what it still misses.
    const double missed = problem->distance(current_.outputs.col(member));
    if (!evolution || problem->distance(evolution->problem->aim.target) > 0.1 * missed) {
        std::vector<Expression> founders{current_.members[member]};
        for (Index i = 0; evolution && i < length(evolution->search.front().entries()); ++i) {
            founders.push_back(evolution->search.front().entries()[i].model.expression);
        }
        GpOptions options = options_;
        options.trees.seed = random_.next();
        evolution = std::make_unique<Evolution>(std::move(problem), options);
        evolution->search.seed(std::move(founders));
    }
    GpSearch& search = evolution->search;
    for (int generation = 0; generation < kGenerationsInStep; ++generation) {
        search.step(budget);
        if (search.status().exact) {
            break;
        }
    }
    const Effort spent = search.status().effort;
    effort_ += spent - std::exchange(evolution->counted, spent);
    assign(current_, member, search.front().chosen().model.expression);
}

template <class Change>
void TeamSearch::sweep(Lineup& lineup, const Budget& budget, const Change& change) {
    for (Index member = 0; member < length(lineup.members) && !budget.expired(); ++member) {
        const std::unique_ptr<Problem> problem = problem_of(lineup, member);
        const TreeTask task(problem->data, options_.trees);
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

}  // namespace cfr
