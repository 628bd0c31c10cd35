#pragma once

// Snapshots pass a run's state from the driver to whoever writes the checkpoint.

#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace cfr {

/// The state of a run after a recent whole step. The driver goes on from the one that it finds
/// here, and leaves newer ones for any thread to collect.
class Snapshots {
public:
    using State = std::shared_ptr<const std::string>;

    explicit Snapshots(std::string state) { leave(std::move(state)); }

    void leave(std::string state) {
        State fresh = std::make_shared<const std::string>(std::move(state));
        const std::scoped_lock lock(mutex_);
        latest_.swap(fresh);
    }

    /// Empty before the first step.
    [[nodiscard]] State latest() const {
        const std::scoped_lock lock(mutex_);
        return latest_;
    }

private:
    mutable std::mutex mutex_;
    State latest_;
};

}  // namespace cfr
