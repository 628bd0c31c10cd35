#pragma once

// Random streams are our own, so that a seed means the same everywhere.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/archive.hpp"

namespace cfr {

/// Scrambles bits, one to one.
constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/// Adds to a hash, such that the order counts.
constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t more) {
    return mix(hash + 0x9e3779b97f4a7c15U) ^ more;
}

/// A SplitMix64 stream. The standard distributions differ between libraries, so we have our own.
class Random {
public:
    /// Streams with one seed and different numbers are independent.
    Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed) + stream)) {}

    std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15U); }

    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    bool chance(double probability) { return uniform() < probability; }
    double sign() { return chance(0.5) ? 1.0 : -1.0; }

    /// In 0..count-1.
    Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }

    template <class Items>
    const auto& pick(const Items& items) {
        return items[below(static_cast<Index>(items.size()))];
    }

    /// One of the items, with chances in proportion to their `weight`.
    template <class Items>
    const auto& pick_weighted(const Items& items) {
        double total = 0.0;
        for (const auto& item : items) {
            total += item.weight;
        }
        double rest = total * uniform();
        for (const auto& item : items) {
            rest -= item.weight;
            if (rest < 0.0) {
                return item;
            }
        }
        return items.back();
    }

    /// `count` distinct numbers from 0..total-1, or all if they are fewer, in increasing order.
    std::vector<Index> sample(Index count, Index total) {
        count = std::min(count, total);
        std::vector<Index> chosen;
        chosen.reserve(count);
        for (Index next = 0; count > 0; ++next) {
            if (below(total - next) < count) {
                chosen.push_back(next);
                --count;
            }
        }
        return chosen;
    }

    void persist(Archive& archive) { archive(state_); }

private:
    std::uint64_t state_;
};

}  // namespace cfr
