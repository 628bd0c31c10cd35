#pragma once

// A hash set remembers which forms a search has seen.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/random.hpp"

namespace cfr {

/// A set of hashes in one block of memory, so that millions are quick to save and to free.
class HashSet {
public:
    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const { return sizeof(kFree) * slots_.size(); }
    [[nodiscard]] bool contains(std::uint64_t hash) const {
        return slots_[place_of(hash)] != kFree;
    }

    /// Whether it is new.
    bool insert(std::uint64_t hash) {
        if (std::exchange(slots_[place_of(hash)], key_of(hash)) != kFree) {
            return false;
        }
        if (4 * ++size_ > 3 * length(slots_)) {
            for (const std::uint64_t key :
                 std::exchange(slots_, std::vector<std::uint64_t>(2 * slots_.size(), kFree))) {
                if (key != kFree) {
                    slots_[place_of(key)] = key;
                }
            }
        }
        return true;
    }

    void persist(Archive& archive) {
        archive(slots_);
        if (archive.loading()) {
            size_ = length(slots_) - std::count(slots_.begin(), slots_.end(), kFree);
            const bool is_power_of_two = (slots_.size() & (slots_.size() - 1)) == 0;
            archive.require(is_power_of_two && 4 * size_ <= 3 * length(slots_) &&
                            slots_.size() >= kLeastSlots);
        }
    }

private:
    static constexpr std::uint64_t kFree = 0;
    static constexpr std::size_t kLeastSlots = 16;

    /// 0 and 1 count as one hash, which is a collision as rare as any other.
    static std::uint64_t key_of(std::uint64_t hash) { return std::max(hash, kFree + 1); }

    /// Where it stands, or else the free slot that it would take.
    [[nodiscard]] std::size_t place_of(std::uint64_t hash) const {
        const std::uint64_t key = key_of(hash);
        const std::size_t mask = slots_.size() - 1;
        std::size_t place = mix(key) & mask;
        while (slots_[place] != kFree && slots_[place] != key) {
            place = (place + 1) & mask;
        }
        return place;
    }

    std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(kLeastSlots, kFree);
    Index size_ = 0;
};

}  // namespace cfr
