#include "search/noisy_problem.hpp"

#include "search/tuning.hpp"

namespace cfr {
namespace {

RowList all_but(const RowList& outliers, Index rows) {
    RowList inliers;
    const RowList all = outliers.empty() ? RowList() : row_range(0, rows);
    std::set_difference(all.begin(), all.end(), outliers.begin(), outliers.end(),
                        std::back_inserter(inliers));
    return inliers;
}

Data under(Data data, const Noise& noise, const RowList& inliers) {
    data.observed.noise = noise;
    data.inliers = inliers.empty() ? nullptr : &inliers;
    data.scaling.target_centre =
        noise.family == NoiseFamily::Constant ? data.scaling.target_centre : 0.0;
    return data;
}

Problem posed(const Problem& open, const Data& data) {
    const Noise& noise = data.observed.noise;
    const bool grows = noise.family != NoiseFamily::Constant;
    Problem problem(
        data,
        grows ? transformed_squares() : find_objective(data.observed.dy.size() > 0 ? "cw" : "mse"),
        open.constraints, open.seed());
    problem.by_evidence = true;
    problem.has_single_digits = open.has_single_digits &&
                                (!grows || noise.floor > kSingleFloor * data.scaling.target_scale);
    return problem;
}

}  // namespace

bool NoiseModel::is_like(const NoiseModel& other) const {
    const auto parts = [](const NoiseModel& model) {
        return std::tie(model.noise.family, model.noise.floor, model.noise.skew,
                        model.noise.row_worth, model.outliers);
    };
    return parts(*this) == parts(other);
}

NoisyProblem::NoisyProblem(const Problem& open, NoiseModel model)
    : model(std::move(model)),
      inliers_(all_but(this->model.outliers, open.data().rows())),
      data_(under(open.data(), this->model.noise, inliers_)),
      problem(posed(open, data_)) {}

}  // namespace cfr
