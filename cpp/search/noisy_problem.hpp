#pragma once

// A problem that leaves the noise open is solved by posing it under one model of that noise.

#include "search/problem.hpp"

namespace cfr {

/// What a fit assumes of the errors.
struct NoiseModel {
    Noise noise;
    RowList outliers = {};  ///< In order. They have no say in a fit, and each has cost a price.
    double offset =
        0.0;  ///< Added to a score, it makes that comparable with those under other noise.

    [[nodiscard]] bool is_like(const NoiseModel& other) const;
    void persist(Archive& archive) { archive(noise, outliers, offset); }
};

/// A problem whose objective leaves the noise open, posed under one model of it.
class NoisyProblem {
public:
    NoisyProblem(const Problem& open, NoiseModel model);
    NoisyProblem(const NoisyProblem&) = delete;

    NoiseModel model;

private:
    RowList inliers_;
    Data data_;

public:
    const Problem problem;
};

}  // namespace cfr
