#include "loss/statistics.hpp"

#include <algorithm>

#include "core/data.hpp"

namespace cfr {
namespace {

double median(std::vector<double> values) {
    const auto middle = values.begin() + length(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return values.size() % 2 == 1 ? *middle
                                  : 0.5 * (*middle + *std::max_element(values.begin(), middle));
}

}  // namespace

double akaike_penalty(double parameters, double rows) {
    if (rows >= 40.0 * parameters) {
        return 2.0 * parameters;
    }
    const double spare = rows - parameters - 1.0;
    return spare > 0.0 ? 2.0 * parameters + 2.0 * parameters * (parameters + 1.0) / spare
                       : kInfinity;
}

double weighted_median(const Array& values, const Array& weights) {
    if ((weights == weights[0]).all()) {
        return median({values.begin(), values.end()});
    }
    RowList order = row_range(0, values.size());
    std::sort(order.begin(), order.end(), [&](Index a, Index b) { return values[a] < values[b]; });
    const double half = 0.5 * weights.sum();
    Index at = 0;
    double below = weights[order[0]];
    while (below < half * (1.0 - 1e-12)) {
        below += weights[order[++at]];
    }
    const bool tie = below < half * (1.0 + 1e-12);
    return tie ? 0.5 * (values[order[at]] + values[order[at + 1]]) : values[order[at]];
}

double correlation(const Array& a, const Array& b, const Array& weights) {
    if ((a == a[0]).all() || (b == b[0]).all()) {
        return 0.0;
    }
    const Array da = a - (weights * a).mean();
    const Array db = b - (weights * b).mean();
    return (weights * da * db).sum() / std::sqrt((weights * da.square()).sum()) /
           std::sqrt((weights * db.square()).sum());
}

double median_slope(const Array& x, const Array& y, Index most_pairs) {
    const Index count = x.size();
    const Index all_pairs = count * (count - 1) / 2;
    std::vector<double> slopes;
    slopes.reserve(std::min(all_pairs, most_pairs));
    const auto add = [&](Index i, Index j) {
        if (x[i] != x[j]) {
            slopes.push_back((y[i] - y[j]) / (x[i] - x[j]));
        }
    };
    if (all_pairs <= most_pairs) {
        for (Index i = 0; i < count; ++i) {
            for (Index j = 0; j < i; ++j) {
                add(i, j);
            }
        }
    } else {
        Random random(0, 0);
        for (Index pair = 0; pair < most_pairs; ++pair) {
            add(pair % count, random.below(count));
        }
    }
    return slopes.empty() ? 0.0 : median(std::move(slopes));
}

}  // namespace cfr
