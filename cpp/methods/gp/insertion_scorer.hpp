#pragma once

// The scorer finds where a new part would help a fitted tree most, without fitting anything.

#include "trees/tree_fit.hpp"

namespace cfr {

/// Every constant c is a site: it can become c + ε·part, which adds a term to a sum or modulates a
/// coefficient. The derivative by ε is the part's values times the derivative by c. So one Jacobian
/// gives the first-order gain of any part at any site, with all other constants free to adapt.
class InsertionScorer {
public:
    /// Unless it is greedy, chance has a say in the choice, and cheap parts are favoured.
    InsertionScorer(const Tree& tree, const Context& context, bool is_greedy = false);

    [[nodiscard]] bool has_sites() const { return !sites_.empty(); }

    /// Weighs a part at a random site, and remembers the best so far.
    void consider(const Expression& part);

    /// Weighs it at the outermost constant.
    void consider_term(const Expression& part);

    /// Weighs a few of the inputs with the steepest gradients over all sites.
    void consider_inputs(Index count);

    /// Draws an input, with a leaning to those that `consider_inputs` found steep.
    Index promising_input();

    [[nodiscard]] Index worst_row() const {
        Index row = 0;
        point_.residuals.abs().maxCoeff(&row);
        return row;
    }

    /// The tree with the best part in place.
    [[nodiscard]] std::optional<Expression> best() const;

private:
    struct Choice {
        double worth = -kInfinity;
        Index site = 0;
        Expression part;
        double weight = 0.0;
        Vector adaptation;
    };

    void weigh(Index site, const Expression& part, const Eigen::Ref<const Array>& values);

    const Tree& tree_;
    const Context& context_;
    bool is_greedy_;
    TreeFitting fitting_{tree_, context_, Precision::Full};
    Point point_ = fitting_.squares.at(fitting_.start);
    Columns<double> jacobian_;
    Cholesky gram_;
    Vector own_step_;  ///< What the constants would do without any new part
    double variance_ = 0.0;
    std::vector<Index> sites_;
    std::vector<Index> steep_inputs_;
    Vector column_;
    Choice best_;
};

}  // namespace cfr
