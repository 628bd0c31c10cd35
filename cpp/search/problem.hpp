#pragma once

// A problem is what is being solved: the data, the loss, the constraints and the prices. A search
// is how. A copy shares the samples, so each search may change the language and the prices of its
// own.

#include "constraints/constraints.hpp"
#include "search/sample.hpp"
#include "search/score.hpp"

namespace cfr {

/// How many rows a search works on.
struct Sampling {
    Index most_rows = std::numeric_limits<Index>::max();  ///< Models are compared on so many.
    Index refit_cells = 0;  ///< The choice is refitted on as many rows as have so many numbers.
};

class Problem {
public:
    /// The data must outlive it and its copies.
    Problem(const Data& data, const Objective& objective, Constraints constraints,
            std::uint64_t seed);

    [[nodiscard]] Problem with(const Language& language) const;
    [[nodiscard]] Problem with(const Prices& prices, const Sampling& sampling) const;

    /// A working response is fitted by least squares, whatever the loss that it stands for.
    [[nodiscard]] Problem by_least_squares() const;

    /// The classic presets go by the loss alone, on all rows, and have no constraint but a
    /// language.
    [[nodiscard]] Problem as_published(double input_share = 0.0) const;

    [[nodiscard]] const Data& data() const { return *data_; }
    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    [[nodiscard]] const Language& language() const { return constraints.language(); }

    /// In extreme units this depends on the sizes of the formula's parts.
    [[nodiscard]] bool suits_single_precision(const Expression& expression) const;

    /// The rows on which models are compared.
    [[nodiscard]] const Sample& sample() const;

    /// A few rows for a first look at a model.
    [[nodiscard]] const Sample& screening() const;

    [[nodiscard]] bool refines() const { return sampling_.refit_cells > 0; }
    [[nodiscard]] Index refit_rows() const;

    /// The training box and its surroundings, where a model should stay tame.
    [[nodiscard]] const Box& margin() const;

    /// How many different values each input takes, up to a few thousand.
    [[nodiscard]] const Array& distinct_values() const;

    /// Points in the margin, most of them beyond the rows.
    [[nodiscard]] const TreeTable& extrapolation_points() const;

    Objective objective;
    Constraints constraints;
    Prices prices;
    std::vector<Index> inputs;  ///< Those that vary
    bool has_single_digits;     ///< No column lies so far from 0 that it needs double precision.
    bool has_moderate_sizes;    ///< No formula is likely to leave the range of single precision.
    bool by_evidence;           ///< The noise is a model of its own, so scores are evidence.

private:
    struct Shared {
        Lazy<Sample> sample;
        Lazy<Sample> screening;
        Lazy<Box> margin;
        Lazy<Array> distinct_values;
        Lazy<TreeTable> extrapolation_points;
    };

    const Data* data_;
    std::uint64_t seed_;
    Sampling sampling_;
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

/// The box, stretched away from a centre by a factor.
Box stretched_box(const Data& data, const Array& centre, double stretch);

}  // namespace cfr
