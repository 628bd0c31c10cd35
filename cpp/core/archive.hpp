#pragma once

#include <algorithm>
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

/// Carries state to bytes or back, so that one list of fields serves both ways. Plain values and
/// containers go as they are; any other type has a method `persist(Archive&)`.
///
/// The bytes go into checkpoints, so a change to any such list is a new version of their format.
class Archive {
public:
    /// To save to. Room that is never filled costs no memory, and growing would copy.
    explicit Archive(std::size_t room = 512) { bytes_.reserve(room); }
    /// To load from bytes that outlive it.
    explicit Archive(std::string_view bytes) : unread_(bytes), loading_(true) {}

    /// The search will take no more steps, so it can leave out what only they would need.
    bool ended = false;

    [[nodiscard]] bool loading() const { return loading_; }
    [[nodiscard]] std::string bytes() && { return std::move(bytes_); }

    template <class... Values>
    void operator()(Values&... values) {
        (carry(values), ...);
    }

private:
    void carry_bytes(void* place, std::size_t count) {
        if (count == 0) {
            return;
        }
        if (!loading_) {
            bytes_.append(static_cast<const char*>(place), count);
            return;
        }
        require(count);
        std::memcpy(place, unread_.data(), count);
        unread_.remove_prefix(count);
    }

    void require(std::size_t count) const {
        if (loading_ && count > unread_.size()) {
            throw std::length_error("the saved state is cut short");
        }
    }

    /// Most lists are short, so a byte holds the count, or says that it follows.
    Index carry_count(Index count) {
        constexpr Index kFollows = 255;
        auto brief = static_cast<std::uint8_t>(std::min(count, kFollows));
        carry(brief);
        if (brief == kFollows) {
            carry(count);
        } else {
            count = brief;
        }
        require(count);
        return count;
    }

    template <class Value>
    void carry(Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            carry_bytes(&value, sizeof(value));
        } else if constexpr (std::is_base_of_v<Eigen::EigenBase<Value>, Value>) {
            Index rows = value.rows();
            Index columns = value.cols();
            (*this)(rows, columns);
            require(rows * columns);
            value.resize(rows, columns);
            carry_bytes(value.data(), value.size() * sizeof(typename Value::Scalar));
        } else {
            value.persist(*this);
        }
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

    /// Items that can't be made from nothing must be there already.
    template <class Item>
    void carry(std::vector<Item>& items) {
        if constexpr (std::is_default_constructible_v<Item>) {
            items.resize(carry_count(length(items)));
        }
        if constexpr (std::is_trivially_copyable_v<Item>) {
            carry_bytes(items.data(), items.size() * sizeof(Item));
        } else {
            for (Item& item : items) {
                carry(item);
            }
        }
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

template <class Value>
Value unpack(std::string_view bytes) {
    Value value;
    Archive{bytes}(value);
    return value;
}

}  // namespace cfr
