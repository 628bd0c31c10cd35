#pragma once

// An archive saves a search's state for a checkpoint, and checks it as it is loaded.

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/types.hpp"

namespace cfr {

/// A saved state is not one that the search could have been in.
struct BadState : std::runtime_error {
    BadState() : std::runtime_error("the saved state can't be used") {}
};

/// An archive carries state to bytes or back, so that one list of fields serves both ways. Numbers
/// and containers go by themselves, and any other type has a method `persist(Archive&)`.
///
/// The bytes may come from any file. So that method must `require` all that the code relies on to
/// stay within its arrays and to come to an end.
class Archive {
public:
    /// To save to. Room that is never filled costs no memory, and growing would copy.
    explicit Archive(std::size_t room = 512) { bytes_.reserve(room); }
    /// To load from bytes that outlive it.
    explicit Archive(std::string_view bytes, Index inputs = kLargestCount)
        : inputs(inputs), unread_(bytes), loading_(true) {}

    /// The search will take no more steps, so it can leave out what only they would need.
    bool ended = false;

    /// The number of columns that the formulas being carried may read.
    Index inputs = kLargestCount;

    [[nodiscard]] bool loading() const { return loading_; }
    [[nodiscard]] bool is_used_up() const { return unread_.empty(); }
    [[nodiscard]] std::string bytes() && { return std::move(bytes_); }

    template <class... Values>
    void operator()(Values&... values) {
        (carry(values), ...);
    }

    /// Throws `BadState` if it is loading and this doesn't hold.
    void require(bool holds) const {
        if (loading_ && !holds) {
            throw BadState();
        }
    }

    /// Carries a number or an enumerator that must lie in a closed range.
    template <class Value>
    void within(Value& value, std::common_type_t<Value> lowest, std::common_type_t<Value> highest) {
        carry_bytes(&value, sizeof(value));
        require(lowest <= value && value <= highest);
    }

    /// Carries a list or an array whose size the data and the options have already set.
    template <class Items>
    void same_size(Items& items) {
        const auto size = items.size();
        carry(items);
        require(items.size() == size);
    }

private:
    static constexpr Index kLargestCount = 1ULL << 53U;  // Sums of such counts can't overflow.

    void carry_bytes(void* place, std::size_t count) {
        if (count == 0) {
            return;
        }
        if (!loading_) {
            bytes_.append(static_cast<const char*>(place), count);
            return;
        }
        require(count <= unread_.size());
        std::memcpy(place, unread_.data(), count);
        unread_.remove_prefix(count);
    }

    /// Most lists are short, so a byte holds the count, or says that it follows.
    Index carry_count(Index count, std::size_t least_bytes_each = 1) {
        constexpr Index kFollows = 255;
        auto brief = static_cast<std::uint8_t>(std::min(count, kFollows));
        carry(brief);
        if (brief == kFollows) {
            carry(count);
        } else {
            count = brief;
        }
        require(count * least_bytes_each <= unread_.size());
        return count;
    }

    template <class Value>
    void carry(Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            carry_bytes(&value, sizeof(value));
        } else if constexpr (std::is_base_of_v<Eigen::EigenBase<Value>, Value>) {
            const Index rows = carry_count(value.rows(), 0);
            const Index columns = Value::IsVectorAtCompileTime ? 1 : carry_count(value.cols(), 0);
            require(real(rows) * real(columns) <= real(length(unread_)));
            value.resize(rows, columns);
            carry_all(value.data(), value.size());
        } else {
            value.persist(*this);
        }
    }

    /// A signed number of 64 bits is a count or a position.
    void carry(std::int64_t& count) { within(count, 0, kLargestCount); }

    void carry(bool& flag) {
        auto byte = static_cast<std::uint8_t>(!loading_ && flag);
        within(byte, 0, 1);
        flag = byte == 1;
    }

    template <std::size_t kBits>
    void carry(std::bitset<kBits>& set) {
        std::uint64_t bits = set.to_ullong();
        carry(bits);
        set = bits;
    }

    void carry(std::string& text) {
        text.resize(carry_count(length(text)));
        carry_bytes(text.data(), text.size());
    }

    template <class First, class Second>
    void carry(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }

    template <class Value>
    void carry(std::optional<Value>& value) {
        bool present = value.has_value();
        carry(present);
        if (present) {
            carry(value ? *value : value.emplace());
        } else {
            value.reset();
        }
    }

    template <class Item>
    void carry_all(Item* items, Index count) {
        if constexpr (std::is_arithmetic_v<Item> && !std::is_same_v<Item, bool>) {
            carry_bytes(items, count * sizeof(Item));
        } else {
            std::for_each(items, items + count, [&](Item& item) { carry(item); });
        }
    }

    /// Items that can't be made from nothing must be there already.
    template <class Item>
    void carry(std::vector<Item>& items) {
        const Index count = carry_count(length(items));
        Index done = 0;
        if constexpr (std::is_default_constructible_v<Item>) {
            // In steps, so that a false count fails before it has taken much memory.
            while (length(items) != count) {
                items.resize(std::min(count, std::max(length(items), 2 * done + 255)));
                carry_all(items.data() + done, length(items) - done);
                done = length(items);
            }
        }
        require(length(items) == count);
        carry_all(items.data() + done, count - done);
    }

    template <class Key, class Value>
    void carry(std::unordered_map<Key, Value>& table) {
        std::vector<std::pair<Key, Value>> items(table.begin(), table.end());
        carry(items);
        if (loading_) {
            table = std::unordered_map<Key, Value>(items.begin(), items.end());
        }
    }

    std::string bytes_;
    std::string_view unread_;
    bool loading_ = false;
};

template <class Value>
std::string pack(Value value) {
    Archive archive;
    archive(value);
    return std::move(archive).bytes();
}

/// The archive must hold this one value and nothing else.
template <class Value>
Value unpack(Archive&& archive) {
    Value value;
    archive(value);
    archive.require(archive.is_used_up());
    return value;
}

template <class Value>
Value unpack(std::string_view bytes) {
    return unpack<Value>(Archive(bytes));
}

}  // namespace cfr
