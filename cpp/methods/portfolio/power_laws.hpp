#pragma once

// This search tries products of powers of the inputs, times one or two brackets of more
// such products.

#include "methods/portfolio/bends.hpp"
#include "methods/portfolio/tuning.hpp"

namespace cfr {

/// A search over trees must find each input's place by itself. Here every input stands everywhere
/// with a fitted exponent, so one descent sorts them all out, and the exponents are then rounded.
class PowerLawSearch : public TreeSearch {
public:
    PowerLawSearch(const Problem& problem, const SearchOptions& options);

    /// Whether the data and the language leave it anything to do.
    [[nodiscard]] bool applies() const;

    void persist(Archive& archive) override;

private:
    void explore(const Budget& budget) override;
    void prepare();

    std::vector<Index> inputs_;  ///< Those that can have any power
    std::optional<LogTable> table_;
    std::optional<Bends> bends_;
    std::vector<Expression> best_parts_;  ///< Of the best form so far
    double best_estimate_ = kInfinity;
    std::uint64_t steps_ = 0;
};

}  // namespace cfr
