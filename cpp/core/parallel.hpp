#pragma once

#include <algorithm>
#include <exception>
#include <vector>

#include "core/types.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace cfr {

#ifdef _OPENMP
inline constexpr bool kHasOpenMP = true;
/// The cores that this process may use, or OMP_NUM_THREADS.
inline int default_threads() { return omp_get_max_threads(); }
#else
inline constexpr bool kHasOpenMP = false;
inline int default_threads() { return 1; }
#endif

/// Calls `task(i)` for each i below `count`, and rethrows the exception of the lowest i that had
/// one.
template <class Task>
void parallel_for(Index count, [[maybe_unused]] int threads, const Task& task) {
    std::vector<std::exception_ptr> failures(count);
#ifdef _OPENMP
    const int team = static_cast<int>(std::clamp<Index>(count, 1, threads));
#pragma omp parallel for schedule(dynamic) num_threads(team) if (team > 1)
#endif
    for (Index i = 0; i < count; ++i) {
        try {
            task(i);
        } catch (...) {
            failures[i] = std::current_exception();
        }
    }
    for (const auto& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

}  // namespace cfr
