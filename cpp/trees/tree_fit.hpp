#pragma once

// These functions make a tree, fit its constants and have it judged.

#include <optional>

#include "expression/simplify.hpp"
#include "search/description_length.hpp"
#include "trees/tree.hpp"

namespace cfr {

enum class Precision : std::uint8_t {
    Fast,       ///< Single, unless the data or a close fit needs double
    Projected,  ///< Single if the data allows, with the outermost weights solved for at every point
    Full,       ///< Double
    Plain,      ///< Double, with the tree's own constants as the parameters
};

/// A tree as a least-squares problem in its constants.
struct TreeFitting {
    TreeFitting(const Tree& tree, const Context& context, Precision precision);

    TreeCurve curve;
    LeastSquares squares;
    Vector start;
};

class TreeCandidate : public Candidate {
public:
    TreeCandidate(Tree& tree, const Context& context, Precision precision = Precision::Full)
        : tree_(tree), context_(context), fitting_(tree, context, precision) {}

    LeastSquares& least_squares() override { return fitting_.squares; }
    [[nodiscard]] Vector parameters() const override {
        return fitting_.curve.program().read(tree_.expression);
    }
    void assign(const Vector& parameters) override;
    [[nodiscard]] Model printed() const override { return {tree_.expression}; }
    Point descend(LeastSquares& squares, Vector start, const Thoroughness& thoroughness) override;
    [[nodiscard]] Complexity complexity() const override;
    double extrapolation_penalty(Rigour rigour) override;

    /// The last `assign` has brought a phase back from so far out that its fit was one of rounding
    /// errors.
    bool phase_ran_away = false;

private:
    Tree& tree_;
    const Context& context_;
    TreeFitting fitting_;
};

/// The first that keeps to the language of: the simplified tree, the one given, and the simplified
/// one cut to the depth limit. Nothing if none does. It may still be too large.
std::optional<Tree> make_tree(const Expression& expression, const Context& context,
                              Purpose purpose = Purpose::Fitting);

/// The best constant.
Tree constant_tree(const Context& context);

/// Fits the constants, and sets the variance and the estimate.
void fit(Tree& tree, const Thoroughness& thoroughness, const Context& context,
         Precision precision = Precision::Fast);

/// Sets the tree's judgement.
void judge(Tree& tree, const Context& context, Rigour rigour = Rigour::Search);

/// A formula from elsewhere, judged as it stands.
Tree judged_as_it_is(const Expression& expression, const Context& context);

/// A standard curve, fitted and judged. It isn't simplified, which could free its tied constants.
Tree as_standard_curve(const Expression& expression, const Context& context);

/// A weighted sum with an offset added, and only that and the weights fitted.
Expression with_fitted_weights(const Expression& sum, const Context& context);

DescriptionLength description_length(Tree tree, const Context& context);

/// The loss alone, in double precision.
double loss_of(const Tree& tree, const Context& context);

/// An expression's raw values on the rows.
Array values_of(const Expression& expression, const Context& context);

}  // namespace cfr
