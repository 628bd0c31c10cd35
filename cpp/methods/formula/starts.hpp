#pragma once

// This draws starting values that suit the data's units, by reading the formula as a person would:
// the terms of a sum are of like size, a constant beside an input may cancel it, and what a
// function is applied to is neither tiny nor huge.

#include <map>

#include "methods/formula/formula_fit.hpp"
#include "methods/formula/tuning.hpp"
#include "search/periodogram.hpp"

namespace cfr {

class Starts {
public:
    /// It draws each parameter that the task gives no start. Both must outlive it.
    Starts(const FormulaTask& task, const Context& context);

    /// Whether a parameter to be drawn stands in a sine or cosine, which makes for many minima.
    [[nodiscard]] bool has_frequency() const { return has_frequency_; }

    Vector draw();

private:
    /// This is asked of a subtree's values.
    struct Demand {
        std::optional<double> size;
        bool is_phase = false;  ///< Then the size is that of its range, and its sign is immaterial
    };

    Array draw_subtree(Index node, Demand demand);
    Array parameter(Index node, double value);
    Array sum(Index node, Demand demand);
    Array product(Index node, Demand demand);
    const std::vector<SpectralPeak>& peaks_along(Index node);
    Array power(Index node, Demand demand);
    Array function(Index node, Demand demand);
    [[nodiscard]] Array combined(Index node, const Array& a, const Array& b) const;

    [[nodiscard]] Op op_at(Index node) const { return formula_.expression.nodes[node].op; }
    [[nodiscard]] bool is_open(Index node) const;
    [[nodiscard]] bool is_scalable(Index node) const;
    [[nodiscard]] bool first_leads(Index node) const;
    double measure(const Array& values, bool by_range);
    double log_uniform(const Bounds& bounds);

    const FormulaTask& task_;
    const Context& context_;
    const Formula& formula_ = task_.formula;
    Random& random_ = context_.random;
    bool is_too_deep_ = formula_.expression.depth() > kDeepestReading;
    Matrix inputs_;
    std::vector<bool> varies_;  ///< By node: whether it reads an input
    bool has_frequency_ = false;
    std::map<Index, std::vector<SpectralPeak>> peaks_;  ///< By node
    Vector values_;
};

}  // namespace cfr
