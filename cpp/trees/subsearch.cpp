#include "trees/subsearch.hpp"

#include "eval/interpreter.hpp"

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
    const Array weight = given.max(1e-12 * given.maxCoeff() + kTiny);
    return weight / weight.mean();
}

Data with_target(Data data, const PartialResponse& response, const Array& weight) {
    const double centre = data.scaling.target_centre = (weight * response.target).mean();
    data.scaling.target_scale =
        positive_or_one(std::sqrt((weight * (response.target - centre).square()).mean()));
    return {data.inputs,
            {{response.target.data(), data.rows()},
             {weight.data(), data.rows()},
             {nullptr, 0},
             {},
             response.precision},
            data.box,
            data.scaling};
}

}  // namespace

DerivedInputs::DerivedInputs(const std::vector<Expression>& formulas, const Matrix& rows)
    : values_(columns_of(formulas, rows)), data_(as_inputs(values_)) {}

Subproblem::Subproblem(const Problem& whole, const Data& inputs, PartialResponse response,
                       Index most_nodes, std::uint64_t seed)
    : response_(std::move(response)),
      weight_(positive_weights(response_.weight)),
      data_(with_target(inputs, response_, weight_)),
      problem_(data_, whole.objective, whole.constraints.through({data_, most_nodes}), seed) {
    problem_.by_evidence = whole.by_evidence;
}

void Subsearch::make_search(PartialResponse response) {
    search_.reset();
    problem_ = std::make_unique<Subproblem>(whole_, *inputs_, std::move(response), most_nodes_,
                                            options_.seed);
    search_ = maker_(problem_->problem(), options_);
}

void Subsearch::begin(PartialResponse response, std::vector<Expression> start, Random& random) {
    options_.seed = random.next();
    options_.start = std::move(start);
    options_.seeds.clear();
    counted_ = {};
    make_search(std::move(response));
}

void Subsearch::follow(PartialResponse response, const Expression& current, Random& random) {
    std::vector<Expression> start{current};
    if (search_) {
        const Array weight = positive_weights(response.weight);
        const auto distance = [&](const Array& values) {
            return (weight * (response.target - values).square()).mean();
        };
        if (distance(problem_->response().target) <=
            kStillResponse * distance(evaluate(current, inputs_->inputs))) {
            return;
        }
        for (const auto& entry : search_->front().entries()) {
            start.push_back(entry.model.expression);
        }
    }
    begin(std::move(response), std::move(start), random);
}

void Subsearch::step(const Budget& budget, Effort& effort) {
    search_->step(budget);
    const Effort spent = search_->status().effort;
    effort += spent - std::exchange(counted_, spent);
}

void Subsearch::persist(Archive& archive) {
    std::optional<PartialResponse> response =
        problem_ ? std::optional(problem_->response()) : std::nullopt;
    const Index outer_inputs = std::exchange(archive.inputs, inputs_->inputs.cols());
    archive(response, options_.seed, options_.start);
    if (response && archive.loading()) {
        archive.require(response->target.size() == inputs_->rows() &&
                        response->weight.size() == inputs_->rows() &&
                        response->target.allFinite() && response->weight.allFinite());
        make_search(std::move(*response));
    }
    if (search_) {
        search_->persist(archive);
        counted_ = search_->status().effort;
    }
    archive.inputs = outer_inputs;
}

}  // namespace cfr
