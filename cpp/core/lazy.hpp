#pragma once

// A lazy value is made by the first thread that asks for it.

#include <atomic>
#include <memory>
#include <mutex>

namespace cfr {

template <class Value>
class Lazy {
public:
    template <class Make>
    const Value& get(const Make& make) const {
        if (!is_made_.load(std::memory_order_acquire)) {
            const std::scoped_lock lock(mutex_);
            if (!value_) {
                value_.reset(new Value(make()));  // make_unique would need a value that can move.
                is_made_.store(true, std::memory_order_release);
            }
        }
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::atomic<bool> is_made_ = false;
    mutable std::unique_ptr<Value> value_;
};

}  // namespace cfr
