#pragma once

// The core states its invariants with CFR_CHECK. A broken one is a fault of ours, and reaches the
// user as an error rather than as a wrong number or a crash.

#include <stdexcept>
#include <string>

namespace cfr {

[[noreturn]] inline void fail_check(const char* condition, const char* function) {
    throw std::logic_error(std::string("a fault in cfr: ") + function + " needs " + condition);
}

}  // namespace cfr

#define CFR_CHECK(condition) ((condition) ? void() : cfr::fail_check(#condition, __func__))

/// Inner loops use this one, which only the sanitized build and the C++ tests evaluate.
#ifdef NDEBUG
#define CFR_DCHECK(condition) void()
#else
#define CFR_DCHECK(condition) CFR_CHECK(condition)
#endif
