#include "eval/row_kernels.hpp"

#include <type_traits>

#include "expression/double_math.hpp"

namespace cfr {
namespace {

/// The operator table's own rule: plain arithmetic, or libm.
template <class Rule>
struct Kernel : doubles::Everywhere {
    EIGEN_ALWAYS_INLINE static double value(double a, double b) { return Rule::value(a, b); }
};

#ifdef CFR_OWN_DOUBLES
// clang-format off
template <> struct Kernel<rules::Exp> : doubles::Exp {};
template <> struct Kernel<rules::Log> : doubles::Log {};
template <> struct Kernel<rules::Pow> : doubles::Pow {};
template <> struct Kernel<rules::Sin> : doubles::Wave<0> {};
template <> struct Kernel<rules::Cos> : doubles::Wave<1> {};
template <> struct Kernel<rules::Tanh> : doubles::Tanh {};
template <> struct Kernel<rules::Asin> : doubles::Asin {};
template <> struct Kernel<rules::Acos> : doubles::Acos {};
template <> struct Kernel<rules::Atan> : doubles::Atan {};
template <> struct Kernel<rules::Round> : doubles::Round {};
// clang-format on
#endif

/// A rule for the powers that are a few multiplications.
template <int exponent>
struct WholePower {
    EIGEN_ALWAYS_INLINE static double value(double a, double /*b*/) {
        const double squared = a * a;
        return exponent == 2 ? squared : squared * (exponent == 3 ? a : squared);
    }
};

/// As pow(a, 0.5), which differs from sqrt at -0 and at minus infinity.
struct HalfPower {
    EIGEN_ALWAYS_INLINE static double value(double a, double /*b*/) {
        return a == -kInfinity ? kInfinity : std::abs(std::sqrt(a));
    }
};

struct Copy {
    EIGEN_ALWAYS_INLINE static double value(double a, double /*b*/) { return a; }
};

/// A column of a table in C order. A step that the compiler knows makes for shuffles, not gathers.
template <Index step>
struct Spaced {
    const double* first;
};

template <Index step>
EIGEN_ALWAYS_INLINE double at_row(Spaced<step> column, Index row) {
    return column.first[row * step];
}
EIGEN_ALWAYS_INLINE double at_row(const double* rows, Index row) { return rows[row]; }
EIGEN_ALWAYS_INLINE double at_row(double constant, Index /*row*/) { return constant; }

/// In two loops: as one, the chain of operations is too long for the processor to overlap rows.
template <class A, class B>
EIGEN_ALWAYS_INLINE void fill_powers(A a, B b, double* __restrict out, Index count) {
    alignas(64) std::array<double, kMostKernelRows> errors;
    for (Index i = 0; i < count; ++i) {
        doubles::Pow::exponent(at_row(a, i), at_row(b, i), out[i], errors[i]);
    }
    for (Index i = 0; i < count; ++i) {
        out[i] = doubles::Pow::from_exponent(at_row(a, i), at_row(b, i), out[i], errors[i]);
    }
}

template <class Rule, class A, class B>
void fill_rows(A a, B b, double* __restrict out, Index count) {
    constexpr bool kIsPower = std::is_base_of_v<doubles::Pow, Kernel<Rule>>;
    if constexpr (kIsPower) {
        fill_powers(a, b, out, count);
    }
    std::uint64_t missed = 0;
#pragma GCC unroll 4
    for (Index i = 0; i < count; ++i) {
        if constexpr (!kIsPower) {
            out[i] = Kernel<Rule>::value(at_row(a, i), at_row(b, i));
        }
        missed |= Kernel<Rule>::covers(at_row(a, i), at_row(b, i)) ? std::uint64_t{0} : 1U;
    }
    for (Index i = 0; missed != 0 && i < count; ++i) {
        if (!Kernel<Rule>::covers(at_row(a, i), at_row(b, i))) {
            out[i] = Rule::value(at_row(a, i), at_row(b, i));
        }
    }
}

void raise_rows(const double* base, double exponent, double* out, Index count) {
    if (exponent == 2.0) {
        fill_rows<WholePower<2>>(base, exponent, out, count);
    } else if (exponent == 3.0) {
        fill_rows<WholePower<3>>(base, exponent, out, count);
    } else if (exponent == 4.0) {
        fill_rows<WholePower<4>>(base, exponent, out, count);
    } else if (exponent == 0.5) {
        fill_rows<HalfPower>(base, exponent, out, count);
    } else if (exponent == 1.0) {
        fill_rows<rules::Mul>(base, 1.0, out, count);
    } else if (exponent == -1.0) {
        fill_rows<rules::Div>(1.0, base, out, count);
    } else {
        fill_rows<rules::Pow>(base, exponent, out, count);
    }
}

}  // namespace

void gather_rows(const double* first, Index step, double* out, Index count) {
    if (step == 2) {
        fill_rows<Copy>(Spaced<2>{first}, 0.0, out, count);
    } else if (step == 3) {
        fill_rows<Copy>(Spaced<3>{first}, 0.0, out, count);
    } else if (step == 4) {
        fill_rows<Copy>(Spaced<4>{first}, 0.0, out, count);
    } else {
#pragma GCC unroll 4
        for (Index i = 0; i < count; ++i) {
            out[i] = first[i * step];
        }
    }
}

RowValues apply_to_rows(Op op, RowValues a, RowValues b, double* out, Index count) {
    if (a.rows == nullptr && b.rows == nullptr) {
        return {nullptr, value_of(op, a.constant, b.constant)};
    }
    with_rule(op, [&](auto rule) {
        using Rule = decltype(rule);
        if constexpr (Rule::kArity == 2) {
            if (b.rows != nullptr) {
                return a.rows != nullptr ? fill_rows<Rule>(a.rows, b.rows, out, count)
                                         : fill_rows<Rule>(a.constant, b.rows, out, count);
            }
        }
        if constexpr (std::is_same_v<Rule, rules::Pow>) {
            raise_rows(a.rows, b.constant, out, count);
        } else {
            fill_rows<Rule>(a.rows, b.constant, out, count);
        }
    });
    return {out};
}

}  // namespace cfr
