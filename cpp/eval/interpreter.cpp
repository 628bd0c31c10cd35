#include "eval/interpreter.hpp"

#include <atomic>
#include <future>

#include "eval/row_kernels.hpp"

namespace cfr {
namespace {

constexpr Index kLineDoubles = 8;  // Of a cache line
constexpr Index kChunkRows = 32'768;
constexpr Index kCellsPerThread = 1'000'000;  // Rows by nodes that repay starting one

/// How many doubles a place lies past the start of its cache line.
Index past_line(const double* place) {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(place) / sizeof(double) %
                              kLineDoubles);
}

/// Uninitialised items, on the stack if they are few: allocating is most of a call for ten rows.
template <class Item, std::size_t few>
class Scratch {
public:
    Item* take(std::size_t count) {
        if (count <= few) {
            return local_.data();
        }
        heap_.resize(count);
        return heap_.data();
    }

private:
    std::array<Item, few> local_;
    std::vector<Item> heap_;
};

/// A stack machine over blocks of rows. Constants and contiguous inputs are never copied.
class Interpreter {
public:
    Interpreter(const Expression& expression, const InputView& inputs)
        : expression_(expression), inputs_(inputs), step_(inputs.innerStride()) {
        const Index width = expression.require_columns(inputs.cols());
        slot_of_ = indices_.take(2 * width);
        used_ = slot_of_ + width;
        std::fill_n(slot_of_, width, -1);
        for (const Node& node : expression.nodes) {
            operators_ += arity(node.op) > 0 ? 1 : 0;
            if (node.op == Op::Variable && slot_of_[node.input] < 0) {
                slot_of_[node.input] = used_count_;
                used_[used_count_++] = node.input;
            }
        }
        // Few enough rows for the stack to stay in the first-level cache
        block_rows_ = is_streaming() ? kMostKernelRows : 256;
        stride_ = round_up(std::min(block_rows_, inputs.rows()), kLineDoubles);
        const Index height = expression.stack_height();
        const Index copies = step_ == 1 ? 0 : used_count_;
        double* memory = memory_.take((copies + height + 1) * stride_ + kLineDoubles);
        columns_ = memory + (kLineDoubles - past_line(memory));
        stack_ = levels_.take(height);
        for (Index i = 0; i < height; ++i) {
            stack_[i].buffer = column(copies + i);
        }
        spare_ = column(copies + height);
    }

    /// Fills in `values` from row `first` up to `end`.
    void run(Index first, Index end, double* values) {
        // The later blocks' stores then don't straddle cache lines.
        Index rows = block_rows_ - past_line(values + first);
        for (; first < end; first += rows, rows = block_rows_) {
            run_block(first, std::min(rows, end - first), values + first);
        }
    }

private:
    struct Level {
        const double* rows;
        double constant;
        double* buffer;

        [[nodiscard]] RowValues values() const { return {rows, constant}; }
    };

    /// So short a formula reads memory steadily, which the processor foresees by itself.
    [[nodiscard]] bool is_streaming() const { return operators_ <= 2; }
    [[nodiscard]] double* column(Index index) const { return columns_ + index * stride_; }
    [[nodiscard]] const double* source(Index row, Index input) const {
        return inputs_.data() + row * step_ + input * inputs_.outerStride();
    }

    void run_block(Index first, Index rows, double* out) {
        for (Index slot = 0; step_ != 1 && slot < used_count_; ++slot) {
            gather_rows(source(first, used_[slot]), step_, column(slot), rows);
        }
        const Index end = std::min(first + rows + block_rows_, inputs_.rows());
        Index fetched = is_streaming() ? end : first + rows;
        Index top = -1;
        for (const Node& node : expression_.nodes) {
            const RowValues second = arity(node.op) == 2 ? stack_[top].values() : RowValues{};
            top += 1 - arity(node.op);
            Level& level = stack_[top];
            RowValues result{nullptr, node.value};
            if (node.op == Op::Variable) {
                result.rows = step_ == 1 ? source(first, node.input) : column(slot_of_[node.input]);
            } else if (node.op != Op::Constant) {
                fetched = fetched < end ? fetch_some(fetched, end) : end;
                std::swap(level.buffer, spare_);
                double* to = &node == &expression_.nodes.back() ? out : level.buffer;
                result = apply_to_rows(node.op, level.values(), second, to, rows);
            }
            level = {result.rows, result.constant, level.buffer};
        }
        if (stack_->rows == nullptr) {
            std::fill_n(out, rows, stack_->constant);
        } else if (stack_->rows != out) {
            std::copy_n(stack_->rows, rows, out);
        }
    }

    /// Asks for one operator's share of the next block, so that memory works while the core does.
    /// Returns the row that it reached. Unless it is inlined, GCC drops it as having no effect.
    [[nodiscard]] EIGEN_ALWAYS_INLINE Index fetch_some(Index row, Index end) const {
        const Index per_line =
            std::max<Index>(1, kLineDoubles / std::max<Index>(1, std::abs(step_)));
        const Index streams =
            step_ > 1 && step_ <= kLineDoubles ? std::min<Index>(used_count_, 1) : used_count_;
        for (end = std::min(end, row + block_rows_ / operators_ + 1); row < end; row += per_line) {
            for (Index slot = 0; slot < streams; ++slot) {
#ifdef __GNUC__
                __builtin_prefetch(source(row, used_[slot]));
#endif
            }
        }
        return row;
    }

    const Expression& expression_;
    const InputView& inputs_;
    Index step_;
    Index operators_ = 0;
    Index block_rows_ = 0;
    Index stride_ = 0;

    Scratch<Index, 32> indices_;
    Index* slot_of_ = nullptr;  ///< By input: its place in `used_`, and the column of any copy
    Index* used_ = nullptr;
    Index used_count_ = 0;

    Scratch<Level, 16> levels_;
    Level* stack_ = nullptr;

    Scratch<double, 2'048> memory_;
    double* columns_ = nullptr;
    double* spare_ = nullptr;
};

}  // namespace

void evaluate(const Expression& expression, const InputView& inputs, double* values, int threads) {
    const Index team = std::min<Index>(
        {threads, inputs.rows() / kChunkRows, inputs.rows() * expression.size() / kCellsPerThread});
    if (team <= 1) {
        return Interpreter(expression, inputs).run(0, inputs.rows(), values);
    }
    std::atomic<Index> next = 0;
    const auto work = [&] {
        Interpreter interpreter(expression, inputs);
        for (Index first = 0; (first = next.fetch_add(kChunkRows)) < inputs.rows();) {
            interpreter.run(first, std::min(first + kChunkRows, inputs.rows()), values);
        }
    };
    // Not OpenMP's, which would outlive the call and hang a forked child. If no thread is to be
    // had, a helper is deferred, and finds nothing left to do.
    std::vector<std::future<void>> helpers(team - 1);
    for (auto& helper : helpers) {
        helper = std::async(std::launch::async | std::launch::deferred, work);
    }
    work();
    for (auto& helper : helpers) {
        helper.get();
    }
}

Array evaluate(const Expression& expression, const InputView& inputs) {
    Array values(inputs.rows());
    evaluate(expression, inputs, values.data());
    return values;
}

}  // namespace cfr
