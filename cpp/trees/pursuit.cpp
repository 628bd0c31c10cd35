#include "trees/pursuit.hpp"

#include <cmath>
#include <utility>

#include "expression/interpreter.hpp"

namespace cfr {
namespace {

Matrix columns_of(const std::vector<Expression>& formulas, const Matrix& rows) {
    Matrix values(rows.rows(), length(formulas));
    for (Index i = 0; i < values.cols(); ++i) {
        values.col(i) = evaluate(formulas[i], view_of(rows));
    }
    return values;
}

Data as_inputs(const Matrix& values) {
    const Array centre = values.colwise().mean();
    const Array deviation =
        (values.rowwise() - centre.matrix().transpose()).colwise().stableNorm() /
        std::sqrt(real(values.rows()));
    return {view_of(values),
            {{nullptr, 0}, {nullptr, 0}, {nullptr, 0}},
            {values.colwise().minCoeff(), values.colwise().maxCoeff()},
            {centre, (deviation > 0.0).select(deviation, 1.0)}};
}

Array positive_weights(const Array& given) {
    const Array weight = given.max(1e-12 * given.maxCoeff() + 1e-300);
    return weight / weight.mean();
}

}  // namespace

DerivedInputs::DerivedInputs(const std::vector<Expression>& formulas, const Matrix& rows)
    : values_(columns_of(formulas, rows)), data_(as_inputs(values_)) {}

Subproblem::Subproblem(const Data& inputs, Aim aim)
    : aim_(std::move(aim)),
      weight_(positive_weights(aim_.weight)),
      data_{inputs.inputs,
            {{aim_.target.data(), inputs.rows()},
             {weight_.data(), inputs.rows()},
             {nullptr, 0},
             {},
             aim_.precision},
            inputs.box,
            inputs.scaling} {
    const double centre = data_.scaling.target_centre = (weight_ * aim_.target).mean();
    const double deviation = std::sqrt(distance(Array::Constant(inputs.rows(), centre)));
    data_.scaling.target_scale = deviation > 0.0 ? deviation : 1.0;
}

double Subproblem::distance(const Array& values) const {
    return (weight_ * (aim_.target - values).square()).mean();
}

Pursuit::Pursuit(const Data& inputs, TreeOptions options, SearchMaker maker)
    : inputs_(&inputs), options_(std::move(options)), maker_(std::move(maker)) {}

void Pursuit::make_search(Aim aim) {
    search_.reset();
    problem_ = std::make_unique<Subproblem>(*inputs_, std::move(aim));
    search_ = maker_(problem_->data(), options_);
}

void Pursuit::begin(Aim aim, std::vector<Expression> start, Random& random) {
    options_.seed = random.next();
    options_.start = std::move(start);
    counted_ = {};
    make_search(std::move(aim));
}

void Pursuit::follow(Aim aim, const Expression& current, Random& random) {
    std::vector<Expression> start{current};
    if (search_) {
        const Subproblem moved(*inputs_, aim);
        if (moved.distance(problem_->aim().target) <=
            0.1 * moved.distance(evaluate(current, inputs_->inputs))) {
            return;
        }
        for (const auto& entry : search_->front().entries()) {
            start.push_back(entry.model.expression);
        }
    }
    begin(std::move(aim), std::move(start), random);
}

void Pursuit::step(const Budget& budget, Effort& effort) {
    search_->step(budget);
    const Effort spent = search_->status().effort;
    effort += spent - std::exchange(counted_, spent);
}

void Pursuit::persist(Archive& archive) {
    std::optional<Aim> aim = problem_ ? std::optional(problem_->aim()) : std::nullopt;
    const Index outer_inputs = std::exchange(archive.inputs, inputs_->inputs.cols());
    archive(aim, options_.seed, options_.start);
    if (aim && archive.loading()) {
        archive.require(aim->target.size() == inputs_->rows() &&
                        aim->weight.size() == inputs_->rows() && aim->target.allFinite() &&
                        aim->weight.allFinite());
        make_search(std::move(*aim));
    }
    if (search_) {
        search_->persist(archive);
        counted_ = search_->status().effort;
    }
    archive.inputs = outer_inputs;
}

}  // namespace cfr
