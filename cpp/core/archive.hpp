#pragma once

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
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
    /// To save to.
    Archive() = default;
    /// To load from.
    explicit Archive(std::string bytes) : bytes_(std::move(bytes)), loading_(true) {}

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
        std::memcpy(place, bytes_.data() + std::exchange(read_, read_ + count), count);
    }

    void require(std::size_t count) const {
        if (loading_ && count > bytes_.size() - read_) {
            throw std::length_error("the saved state is cut short");
        }
    }

    Index carry_count(Index count) {
        carry(count);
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

    template <class Item, class Table>
    void carry_table(Table& table) {
        std::vector<Item> items(table.begin(), table.end());
        carry(items);
        if (loading_) {
            table = Table(items.begin(), items.end());
        }
    }
    template <class Key>
    void carry(std::unordered_set<Key>& table) {
        carry_table<Key>(table);
    }
    template <class Key, class Value>
    void carry(std::unordered_map<Key, Value>& table) {
        carry_table<std::pair<Key, Value>>(table);
    }

    std::string bytes_;
    std::size_t read_ = 0;
    bool loading_ = false;
};

template <class Value>
std::string pack(Value value) {
    Archive archive;
    archive(value);
    return std::move(archive).bytes();
}

template <class Value>
Value unpack(std::string bytes) {
    Value value;
    Archive(std::move(bytes))(value);
    return value;
}

}  // namespace cfr
