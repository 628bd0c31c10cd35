#pragma once

// A long computation runs beside its caller, who can then notice Ctrl-C.

#include <chrono>
#include <future>

namespace cfr {

/// Runs `work` while the caller's thread asks `go_on` about twenty times a second. If that says no
/// or throws, `stop` tells the work to end soon.
///
/// A fresh thread leaves the caller free to notice Ctrl-C. It also takes its OpenMP team with it
/// when it ends, without which GNU OpenMP would hang in a forked child.
template <class Work, class GoOn, class Stop>
auto run_watched(const Work& work, const GoOn& go_on, const Stop& stop) {
    auto running = std::async(std::launch::async, work);
    try {
        while (running.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            if (!go_on()) {
                stop();
            }
        }
    } catch (...) {
        stop();
        throw;
    }
    return running.get();
}

}  // namespace cfr
