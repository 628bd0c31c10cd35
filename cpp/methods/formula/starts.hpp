#pragma once

#include <optional>
#include <vector>

#include "core/box.hpp"
#include "core/random.hpp"
#include "expression/formula.hpp"

namespace cfr {

/// Draws starting values that suit the data's units, by reading the formula as a person would: the
/// terms of a sum are of like size, a constant beside an input may cancel it, and what a function
/// is applied to is neither tiny nor huge.
class Starts {
public:
    /// `given` is NaN for each parameter that is to be drawn.
    Starts(const Formula& formula, const InputView& inputs, double target_size, Vector given,
           Box bounds);

    /// Whether a parameter to be drawn stands in a sine or cosine, which makes for many minima.
    [[nodiscard]] bool has_frequency() const { return has_frequency_; }

    Vector draw(Random& random);

private:
    /// What is asked of a subtree's values.
    struct Wish {
        std::optional<double> size;
        bool is_phase = false;  ///< Then the size is that of its range, and its sign is immaterial
    };

    Array realise(Index node, Wish wish);
    Array parameter(Index node, double value);
    Array sum(Index node, Wish wish);
    Array product(Index node, Wish wish);
    Array power(Index node, Wish wish);
    Array function(Index node, Wish wish);
    [[nodiscard]] Array combined(Index node, const Array& a, const Array& b) const;

    [[nodiscard]] bool is_open(Index node) const;
    [[nodiscard]] bool is_scalable(Index node) const;
    [[nodiscard]] bool first_leads(Index node) const;
    double measure(const Array& values, bool by_range);
    double between(double low, double high);
    double some_sign();

    const Formula& formula_;
    Matrix inputs_;
    double target_size_;
    double most_phase_;
    Vector given_;
    Box bounds_;
    std::vector<bool> varies_;  ///< By node: whether it reads an input
    bool has_frequency_ = false;
    bool is_too_deep_;

    Random* random_ = nullptr;
    Vector values_;
};

}  // namespace cfr
