#pragma once

// These loops share work among threads, and give the same result with any number of them.

#include <algorithm>
#include <exception>
#include <numeric>
#include <vector>

#include "core/types.hpp"

#ifdef _OPENMP
#include <omp.h>
#ifdef __linux__
#include <sched.h>
#endif
#endif

namespace cfr {

#ifdef _OPENMP
inline constexpr bool kHasOpenMP = true;
inline constexpr Index kRunsPerThread = 32;
/// The cores that this process may use, or OMP_NUM_THREADS.
inline int default_threads() { return omp_get_max_threads(); }
/// For calls from this thread.
inline void set_default_threads(int count) { omp_set_num_threads(count); }

/// Gives this thread the cores of all places. If another library has loaded our OpenMP with binding
/// on, each thread that opens a team is bound to the first place, which all runs would share.
inline void unbind_thread() {
#ifdef __linux__
    thread_local bool is_unbound = omp_get_num_places() == 0;
    if (is_unbound) {
        return;
    }
    is_unbound = true;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> ids(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, ids.data());
        for (const int id : ids) {
            CPU_SET(id, &cores);
        }
    }
    sched_setaffinity(0, sizeof(cores), &cores);
#endif
}

template <class Task>
void run_tasks(Index count, int team, const Task& task) {
    if (omp_in_parallel() != 0) {
        // A thread that has run out of the outer loop's work takes these up.
        for (Index i = 0; i < count; ++i) {
#pragma omp task default(none) shared(task) firstprivate(i)
            task(i);
        }
#pragma omp taskwait
        return;
    }
    // Many small tasks go in runs, so that threads don't write next to each other.
    const Index run = 1 + count / (kRunsPerThread * team);
#pragma omp parallel num_threads(team) if (team > 1)
    {
        unbind_thread();
#pragma omp for schedule(dynamic, run) nowait
        for (Index i = 0; i < count; ++i) {
            task(i);
        }
    }
}
#else
inline constexpr bool kHasOpenMP = false;
inline int default_threads() { return 1; }
inline void set_default_threads(int /*count*/) {}

template <class Task>
void run_tasks(Index count, int /*team*/, const Task& task) {
    for (Index i = 0; i < count; ++i) {
        task(i);
    }
}
#endif

/// Calls `task(i)` for each i below `count`, and rethrows the exception of the lowest i that had
/// one. If the tasks have parallel loops of their own, `nested` gives those the spare threads.
template <class Task>
void parallel_for(Index count, int threads, const Task& task, bool nested = false) {
    std::vector<std::exception_ptr> failures(count);
    const int team = nested ? threads : static_cast<int>(std::clamp<Index>(count, 1, threads));
    run_tasks(count, team, [&](Index i) {
        try {
            task(i);
        } catch (...) {
            failures[i] = std::current_exception();
        }
    });
    for (const auto& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

/// The same, from the task with the highest expected `cost(i)`, so that no long one starts last.
template <class Cost, class Task>
void parallel_for_by_cost(Index count, int threads, const Cost& cost, const Task& task) {
    std::vector<Index> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return cost(a) > cost(b); });
    parallel_for(count, threads, [&](Index i) { task(order[i]); });
}

}  // namespace cfr
