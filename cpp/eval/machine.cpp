#include "eval/machine.hpp"

#include "eval/row_kernels.hpp"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace cfr {
namespace {

template <class Scalar>
using Lanes = Eigen::Array<Scalar, kStripRows, 1>;

template <class Scalar>
auto lanes(Scalar* at) {
    return Lanes<std::remove_const_t<Scalar>>::Map(at);
}

/// Random trees underflow all the time, and many processors take a hundred cycles over each
/// subnormal number. While this lives, they count as 0.
class NoSubnormals {
#ifdef __SSE2__
public:
    NoSubnormals() { _mm_setcsr(saved_ | 0x8040U); }
    NoSubnormals(const NoSubnormals&) = delete;
    NoSubnormals& operator=(const NoSubnormals&) = delete;
    ~NoSubnormals() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

template <class Scalar>
Machine<Scalar>::Machine(const Program& program, const Columns<Scalar>& table)
    : program_(program), table_(table), block_rows_(std::min(kBlockRows, table.rows())) {}

template <class Scalar>
void Machine<Scalar>::load(const Vector& parameters) {
    count_ = length(program_.instructions);
    if (const Index needed = (2 * count_ + 1) * block_rows_; scratch_.size() < needed) {
        scratch_.resize(needed);
    }
    weights_.resize(program_.operands.size());
    std::transform(program_.operands.begin(), program_.operands.end(), weights_.begin(),
                   [&](const auto& operand) {
                       return static_cast<Scalar>(Program::weight(operand, parameters));
                   });
}

template <class Scalar>
const Scalar* Machine<Scalar>::source(Index operand) const {
    const Index column = program_.operands[operand].column;
    return column < table_.cols() ? &table_(first_, column)
                                  : scratch_.data() + (column - table_.cols()) * block_rows_;
}

template <class Scalar>
const Scalar* Machine<Scalar>::forward(Index first, Index rows) {
    [[maybe_unused]] const NoSubnormals mode;
    first_ = first;
    rows_ = rows;
    for (Index i = 0; i < count_; ++i) {
        const Program::Instruction& instruction = program_.instructions[i];
        Scalar* out = result(i);
        if (instruction.op == Op::Add) {
            sum(instruction, out);
            continue;
        }
        const Index last = instruction.first + instruction.count - 1;
        if constexpr (std::is_same_v<Scalar, double>) {
            if (instruction.op ==
                Op::Pow) {  // Eigen's correctly rounded power is ten times as slow.
                Eigen::Array<double, kBlockRows, 2> both;
                both.topRows(rows) << weights_[last - 1] * Array::Map(source(last - 1), rows),
                    weights_[last] * Array::Map(source(last), rows);
                const bool is_constant = program_.operands[last].column == program_.ones();
                apply_to_rows(Op::Pow, {&both(0, 0)},
                              {is_constant ? nullptr : &both(0, 1), both(0, 1)}, out, rows);
                continue;
            }
        }
        with_rule(
            instruction.op, [out, rows, a = source(instruction.first), b = source(last),
                             wa = weights_[instruction.first], wb = weights_[last]](auto rule) {
                for (Index k = 0; k < rows; k += kStripRows) {
                    lanes(out + k) =
                        rule.template value<Lanes<Scalar>>(wa * lanes(a + k), wb * lanes(b + k));
                }
            });
    }
    return result(count_ - 1);
}

template <class Scalar>
void Machine<Scalar>::sum(const Program::Instruction& instruction, Scalar* out) {
    // Up to three terms a pass, since a pass is bound by its loads and stores.
    const Index rows = rows_;
    const Index end = instruction.first + instruction.count;
    const Scalar* a = source(instruction.first);
    Scalar wa = weights_[instruction.first];
    for (Index next = instruction.first + 1; next == instruction.first + 1 || next < end;
         next += 2) {
        const Index second = std::min(next, end - 1);
        const Scalar* b = source(second);
        const Scalar wb = weights_[second];
        if (next + 1 < end) {
            const Scalar* c = source(next + 1);
            const Scalar wc = weights_[next + 1];
            for (Index k = 0; k < rows; k += kStripRows) {
                lanes(out + k) = wa * lanes(a + k) + wb * lanes(b + k) + wc * lanes(c + k);
            }
        } else if (next < end) {
            for (Index k = 0; k < rows; k += kStripRows) {
                lanes(out + k) = wa * lanes(a + k) + wb * lanes(b + k);
            }
        } else {
            for (Index k = 0; k < rows; k += kStripRows) {
                lanes(out + k) = wa * lanes(a + k);
            }
        }
        a = out;
        wa = 1;
    }
}

template <class Scalar>
bool Machine<Scalar>::leads_to_parameters(Index operand) const {
    const Program::Operand& entry = program_.operands[operand];
    const Index below = entry.column - table_.cols();
    return entry.parameter >= 0 || (below >= 0 && program_.instructions[below].has_parameters);
}

template <class Scalar>
void Machine<Scalar>::pass_back(Index operand, const Scalar* from, Scalar* jacobian, Index stride) {
    const Program::Operand& entry = program_.operands[operand];
    const Index rows = rows_;
    if (entry.parameter >= 0) {
        Scalar* column = jacobian + entry.parameter * stride;
        const Scalar* values = source(operand);
        const auto factor = static_cast<Scalar>(entry.factor);
        for (Index k = 0; k < rows; k += kStripRows) {
            lanes(column + k) = factor * lanes(from + k) * lanes(values + k);
        }
    }
    if (const Index below = entry.column - table_.cols();
        below >= 0 && program_.instructions[below].has_parameters) {
        Scalar* to = adjoint(below);
        const Scalar weight = weights_[operand];
        for (Index k = 0; k < rows; k += kStripRows) {
            lanes(to + k) = weight * lanes(from + k);
        }
    }
}

template <class Scalar>
void Machine<Scalar>::backward(const double* scale, Scalar* jacobian, Index stride) {
    [[maybe_unused]] const NoSubnormals mode;
    const Index rows = rows_;
    for (Index k = 0; k < rows; k += kStripRows) {
        lanes(adjoint(count_ - 1) + k) = lanes(scale + k).template cast<Scalar>();
    }
    Scalar* spare = adjoint(count_);
    for (Index i = count_ - 1; i >= 0; --i) {
        const Program::Instruction& instruction = program_.instructions[i];
        const Index first = instruction.first;
        const Index last = first + instruction.count - 1;
        for (Index operand = first; instruction.has_parameters && operand <= last; ++operand) {
            if (instruction.op == Op::Add) {
                pass_back(operand, adjoint(i), jacobian, stride);
            } else if (leads_to_parameters(operand)) {
                with_rule(instruction.op, [&, from = adjoint(i), v = result(i), a = source(first),
                                           b = source(last), wa = weights_[first],
                                           wb = weights_[last]](auto rule) {
                    using T = Lanes<Scalar>;
                    const bool is_second = rule.kArity == 2 && operand == last;
                    for (Index k = 0; k < rows; k += kStripRows) {
                        const T x = wa * lanes(a + k);
                        const T y = wb * lanes(b + k);
                        lanes(spare + k) =
                            is_second
                                ? rule.template chain<false, T>(lanes(from + k), x, y, lanes(v + k))
                                : rule.template chain<true, T>(lanes(from + k), x, y, lanes(v + k));
                    }
                });
                pass_back(operand, spare, jacobian, stride);
            }
        }
    }
}

template class Machine<float>;
template class Machine<double>;

}  // namespace cfr
