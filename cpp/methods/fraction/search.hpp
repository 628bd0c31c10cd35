#pragma once

#include <vector>

#include "expression/expression.hpp"
#include "methods/fraction/population.hpp"
#include "search/driver.hpp"
#include "search/front.hpp"

namespace cfr {

/// A model as the user gets it: in raw units.
struct FoundFraction {
    Fraction fraction;
    Expression expression;
    Certificate certificate;
};

/// Continued-fraction regression. A step is a generation.
class FractionSearch : public Search {
public:
    /// The data must outlive the search.
    FractionSearch(const Data& data, FractionOptions options);

    void step(const Budget& budget) override;
    void finish(const Budget& budget) override;
    [[nodiscard]] double finishing_work() const override;
    [[nodiscard]] Status status() const override;

    /// After `finish`.
    [[nodiscard]] const Front<FoundFraction>& result() const { return result_; }

    void persist(Archive& archive) override;

private:
    void offer(const Solution& solution);
    void fill_front(const FractionContext& context);

    Task task_;
    Population population_;
    Front<Solution> front_;
    Front<FoundFraction> result_;
    Random random_;
    Effort effort_;
    Index fitted_rows_ = 0;
    Index exact_generations_ = 0;
};

}  // namespace cfr
