# cython: language_level=3
"""What this processor can run. No build of the core may be loaded before that is known."""

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    #define CFR_RUNS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    #else
    #define CFR_RUNS_AVX2 0
    #endif
    """
    bint CFR_RUNS_AVX2


def instruction_sets():
    """Slowest first."""
    return ["baseline", "avx2"] if CFR_RUNS_AVX2 else ["baseline"]
