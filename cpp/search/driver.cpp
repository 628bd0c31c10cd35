#include "search/driver.hpp"

#include "core/watch.hpp"

namespace cfr {
namespace {

constexpr double kSecondsPerWork = 2e-9;  // Allows for a slow machine
constexpr double kLargestReserve = 0.5;   // Of the time limit
constexpr double kSnapshotShare = 0.005;  // Of the time
constexpr double kShortestSnapshotGap = 0.02;

class Driver {
public:
    Driver(Search& search, const Limits& limits, Snapshots* snapshots)
        : search_(search), limits_(limits), snapshots_(snapshots) {}

    Run run() {
        Run run;
        std::optional<StopReason> reason = resume(run);
        while (!reason) {
            set_deadline(limits_.seconds - reserve());
            search_.step(budget_);
            run.last = publish(run.last.step + 1);
            if (run.history.empty() || run.last.status.score < run.history.back().status.score) {
                run.history.push_back(run.last);
            }
            reason = reason_to_stop(run);
            // An interruption cuts a step short, and no unbroken run passes through that state.
            if (snapshots_ != nullptr && (reason || budget_.elapsed() >= next_snapshot_) &&
                !interrupted()) {
                take_snapshot(run, reason);
            }
        }
        set_deadline(limits_.seconds);
        search_.finish(budget_);
        run.last = publish(run.last.step);
        run.reason = interrupted() ? StopReason::Interrupted : *reason;
        return run;
    }

    void interrupt() {
        const std::scoped_lock lock(mutex_);
        interrupted_ = true;
        budget_.set_deadline(0.0);
    }

    Progress latest() {
        const std::scoped_lock lock(mutex_);
        return latest_;
    }

private:
    bool interrupted() {
        const std::scoped_lock lock(mutex_);
        return interrupted_;
    }

    void persist(Run& run, std::optional<StopReason>& reason, Archive& archive) {
        archive.ended = reason.has_value();
        archive(archive.ended);
        if (archive.ended) {
            archive.within(reason ? *reason : reason.emplace(), StopReason::Steps,
                           StopReason::Complete);
        }
        search_.persist(archive);
        archive(run.last, run.history);
    }

    /// Returns the reason to stop, if the saved run had reached its end.
    std::optional<StopReason> resume(Run& run) {
        if (snapshots_ == nullptr || snapshots_->latest()->empty()) {
            return std::nullopt;
        }
        const Snapshots::State state = snapshots_->latest();
        Archive archive(*state);
        std::optional<StopReason> reason;
        persist(run, reason, archive);
        archive.require(archive.is_used_up() && !run.history.empty() && search_.status().size > 0);
        budget_.backdate(run.last.seconds);
        limits_.seconds += run.last.seconds;
        set_deadline(limits_.seconds - reserve());
        return reason ? reason : reason_to_stop(run);
    }

    void take_snapshot(Run& run, std::optional<StopReason> reason) {
        const double began = budget_.elapsed();
        Archive archive(2 * snapshots_->latest()->size());
        persist(run, reason, archive);
        snapshots_->leave(std::move(archive).bytes());
        next_snapshot_ =
            began + std::max((budget_.elapsed() - began) / kSnapshotShare, kShortestSnapshotGap);
    }

    [[nodiscard]] double reserve() const {
        return std::min(search_.finishing_work() * kSecondsPerWork,
                        kLargestReserve * limits_.seconds);
    }

    void set_deadline(double seconds) {
        const std::scoped_lock lock(mutex_);
        budget_.set_deadline(interrupted_ ? 0.0 : seconds);
    }

    Progress publish(std::int64_t step) {
        Progress progress{step, budget_.elapsed(), 0.0, search_.status()};
        progress.done = std::max({static_cast<double>(step) / limits_.steps,
                                  progress.status.effort.work / limits_.work,
                                  progress.seconds / limits_.seconds, progress.status.done});
        const std::scoped_lock lock(mutex_);
        return latest_ = progress;
    }

    [[nodiscard]] std::optional<StopReason> reason_to_stop(const Run& run) const {
        if (run.last.status.exact) {
            return StopReason::Exact;
        }
        if (run.last.status.done >= 1.0) {
            return StopReason::Complete;
        }
        if (budget_.expired()) {
            return StopReason::Time;
        }
        if (static_cast<double>(run.last.step) >= limits_.steps) {
            return StopReason::Steps;
        }
        if (run.last.status.effort.work >= limits_.work) {
            return StopReason::Work;
        }
        if (static_cast<double>(run.last.step - run.history.back().step) >= limits_.patience) {
            return StopReason::Converged;
        }
        return std::nullopt;
    }

    Search& search_;
    Limits limits_;
    Snapshots* snapshots_;
    double next_snapshot_ = 0.0;
    Budget budget_;
    std::mutex mutex_;
    bool interrupted_ = false;
    Progress latest_;
};

}  // namespace

Run drive(Search& search, const Limits& limits, const Observer& observer, Snapshots* snapshots) {
    Driver driver(search, limits, snapshots);
    return run_watched([&] { return driver.run(); }, [&] { return observer(driver.latest()); },
                       [&] { driver.interrupt(); });
}

}  // namespace cfr
