#pragma once

// A packed list holds very many small values cheaply.

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/archive.hpp"

namespace cfr {

/// Values that hold many small lists, kept as bytes in one block. A snapshot of them is one copy,
/// and a thread that works on one never frees what another has allocated, which is slow.
template <class Value>
class PackedList {
public:
    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::size_t bytes() const { return bytes_.size() + sizeof(std::size_t) * size(); }

    Value operator[](Index i) const { return unpack<Value>(bytes_of(i)); }

    void push_back(Value value) { append(pack(std::move(value))); }
    void push_back(const PackedList& other, Index i) { append(other.bytes_of(i)); }

    /// By a value that packs to the same size. Threads may replace different ones at once.
    void replace(Index i, Value value) {
        const std::string fresh = pack(std::move(value));
        if (fresh.size() != bytes_of(i).size()) {
            throw std::logic_error("a packed value has changed its size");
        }
        std::copy(fresh.begin(), fresh.end(), bytes_.data() + starts_[i]);
    }

    /// Each value that is loaded must be one that `is_valid`.
    template <class IsValid>
    void persist(Archive& archive, const IsValid& is_valid) {
        archive(bytes_, starts_);
        if (archive.loading()) {
            archive.require(!starts_.empty() && starts_.back() == bytes_.size() &&
                            std::is_sorted(starts_.begin(), starts_.end()));
            for (Index i = 0; i < length(*this); ++i) {
                archive.require(is_valid(unpack<Value>(Archive(bytes_of(i), archive.inputs))));
            }
        }
    }

private:
    [[nodiscard]] std::string_view bytes_of(Index i) const {
        return std::string_view(bytes_).substr(starts_[i], starts_[i + 1] - starts_[i]);
    }

    void append(std::string_view bytes) { starts_.push_back(bytes_.append(bytes).size()); }

    std::string bytes_;
    std::vector<std::size_t> starts_{0};  ///< And the end of the last
};

}  // namespace cfr
