# cython: language_level=3
"""What this processor can run. No build of the core may be loaded before that is known."""

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    #define CFR_HAS(feature) __builtin_cpu_supports(feature)
    #else
    #define CFR_HAS(feature) 0
    #endif
    #define CFR_RUNS_AVX2 (CFR_HAS("avx2") && CFR_HAS("fma"))
    #define CFR_RUNS_AVX512 (CFR_HAS("avx512f") && CFR_HAS("avx512dq") && CFR_HAS("avx512vl"))
    """
    bint CFR_RUNS_AVX2, CFR_RUNS_AVX512


def instruction_sets():
    """Slowest first."""
    runs = {"baseline": True, "avx2": CFR_RUNS_AVX2, "avx512": CFR_RUNS_AVX2 and CFR_RUNS_AVX512}
    return [name for name in runs if runs[name]]
