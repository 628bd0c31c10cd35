#pragma once

// Each search keeps the numbers that steer it in a tuning.hpp, and this file has what they share.
// A number is derived from something, tuned on some sets, or arbitrary. An arbitrary one has never
// been measured against another value, as far as is recorded.
//
// Each folder compiles as one unit, and the portfolio includes the other searches' main headers.
// Those keep their tuning.hpp out of sight, or in their own namespace, but for the fractions'.

#include "search/tuning.hpp"

namespace cfr {

struct Bounds {
    double low;
    double high;

    double draw(Random& random) const { return random.uniform(low, high); }
    [[nodiscard]] double clamp(double value) const { return std::clamp(value, low, high); }
};

struct Linear {
    double base;
    double slope;

    [[nodiscard]] double at(double x) const { return base + slope * x; }
};

/// `Random::pick_weighted` chooses among these.
template <class Move>
struct Weighted {
    Move move;
    double weight;
};

/// Draws so many of the items, or all if they are fewer, and keeps their order.
inline std::vector<Index> sample_of(const std::vector<Index>& items, Index count, Random& random) {
    std::vector<Index> chosen = random.sample(count, length(items));
    std::for_each(chosen.begin(), chosen.end(), [&](Index& i) { i = items[i]; });
    return chosen;
}

/// A score must fall by this much to count as progress. It is derived: one unit of χ².
constexpr double kProgress = 1.0;

}  // namespace cfr
