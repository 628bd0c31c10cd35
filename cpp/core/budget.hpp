#pragma once

// A search counts its work, and asks a budget whether its time is up.

#include <atomic>
#include <chrono>
#include <cstdint>

#include "core/archive.hpp"

namespace cfr {

/// What a search has spent. Work is counted, not timed, so that a run bounded by it repeats.
struct Effort {
    std::int64_t evaluations = 0;  ///< Passes of a model over the rows
    double work = 0.0;             ///< A unit is roughly a nanosecond of one current core

    /// benchmarks/calibrate_work.py checks the amount at each call of these against the clock.
    void spend(double amount) { work += amount; }
    void spend_on_pass(double amount) {
        ++evaluations;
        work += amount;
    }

    Effort& operator+=(const Effort& other) {
        evaluations += other.evaluations;
        work += other.work;
        return *this;
    }
    Effort operator-(const Effort& other) const {
        return {evaluations - other.evaluations, work - other.work};
    }

    void persist(Archive& archive) {
        archive(evaluations);
        archive.within(work, 0.0, 1e30);
    }
};

/// The clock of a run. Any thread may ask it whether to go on.
class Budget {
public:
    [[nodiscard]] double elapsed() const {
        return std::chrono::duration<double>(Clock::now() - start_).count();
    }
    [[nodiscard]] bool expired() const { return elapsed() >= deadline_.load(); }

    /// Counts in the time that a run had used before it was saved.
    void backdate(double seconds) {
        start_ -=
            std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    }

    /// In seconds from the start.
    void set_deadline(double seconds) { deadline_ = seconds; }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
    std::atomic<double> deadline_ = kInfinity;
};

}  // namespace cfr
