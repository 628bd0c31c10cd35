#pragma once

// The driver steps a search, and alone owns its limits, its progress and its snapshots.

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>

#include "core/budget.hpp"
#include "expression/expression.hpp"
#include "search/snapshots.hpp"

namespace cfr {

/// Where a search stands, and the model that it would return.
struct Status {
    Effort effort;
    double loss = kInfinity;
    double score = kInfinity;
    Index size = 0;                        ///< 0 while there is no model
    bool exact = false;                    ///< Nothing is left to gain
    double done = 0.0;                     ///< A search that ends by itself does so when this is 1.
    std::optional<Expression> model = {};  ///< The choice. A team has none.

    Index fitted_rows = 0;  ///< After the finish: those that the choice was fitted to

    void persist(Archive& archive) { archive(effort, loss, score, size, exact, done, model); }
};

struct NoFiniteModel : std::domain_error {
    using std::domain_error::domain_error;
    NoFiniteModel()
        : std::domain_error(
              "not even a constant has a finite loss: rescale the target, or check your loss") {}
};

/// A state and a step. When to stop is the driver's business alone.
class Search {
public:
    Search() = default;
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    virtual ~Search() = default;

    /// Returns early once the budget has expired, but always leaves a model.
    virtual void step(const Budget& budget) = 0;

    /// Refits and scores on all rows. It too cuts its work short when the budget has expired.
    virtual void finish(const Budget& budget) = 0;

    /// An estimate of what `finish` would like to spend, for which the driver keeps time.
    [[nodiscard]] virtual double finishing_work() const = 0;

    [[nodiscard]] virtual Status status() const = 0;

    /// Saves its state between steps, or loads that into a new search of the same data and options.
    /// It must set the archive's `inputs` to the number of its data's columns.
    virtual void persist(Archive& archive) = 0;
};

/// A run ends at the first of these that it reaches.
struct Limits {
    double steps = kInfinity;
    double work = kInfinity;
    double seconds = kInfinity;
    double patience = kInfinity;  ///< Steps without a better score
};

struct Progress {
    std::int64_t step = 0;
    double seconds = 0.0;
    double done = 0.0;  ///< The share of the nearest limit that is used up
    Status status;

    void persist(Archive& archive) {
        archive(step, done, status);
        archive.within(seconds, 0.0, 1e9);
    }
};

enum class StopReason : std::uint8_t { Steps, Work, Time, Converged, Exact, Interrupted, Complete };

struct Run {
    StopReason reason = StopReason::Steps;
    Progress last;
    std::vector<Progress> history;  ///< The steps at which the score improved
};

/// Called on the caller's thread about twenty times a second. False interrupts the run.
using Observer = std::function<bool(const Progress&)>;

/// With `snapshots`, a run that is stopped and then goes on ends as an unbroken one would.
Run drive(Search& search, const Limits& limits, const Observer& observer, Snapshots* snapshots);

}  // namespace cfr
