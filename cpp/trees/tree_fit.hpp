#pragma once

#include <optional>

#include "expression/simplify.hpp"
#include "fit/least_squares.hpp"
#include "fit/levenberg_marquardt.hpp"
#include "trees/tree_task.hpp"

namespace cfr {

enum class Precision : std::uint8_t {
    Fast,       ///< Single, unless the data or a close fit needs double
    Projected,  ///< Single if the data allows, with the outermost weights solved for at every point
    Full,       ///< Double
    Plain,      ///< Double, with the tree's own constants as the parameters
};

/// A tree as a least-squares problem in its constants.
struct TreeFitting {
    TreeFitting(const Tree& tree, const Context& context, Precision precision,
                double softness = LeastSquares::kSearchSoftness);

    TreeCurve curve;
    LeastSquares problem;
    Vector start;
};

/// The simplified tree, or the one given if only that keeps to the language. Nothing if neither
/// does. It may still be too large.
std::optional<Tree> make_tree(const Expression& expression, const Context& context,
                              Purpose purpose = Purpose::Fitting);

/// The best constant.
Tree constant_tree(const Context& context);

/// Fits the constants, and sets the variance and the estimate.
void fit(Tree& tree, int iterations, double tolerance, const Context& context,
         Precision precision = Precision::Fast, double softness = LeastSquares::kSearchSoftness);

/// Sets the loss, the score and whether the tree is safe. A tree that breaks the language's rules,
/// isn't finite on a row, or has a wave that the rows can't resolve, gets no score.
void assess(Tree& tree, const Context& context);

/// Whether the rows can resolve each of its waves.
bool has_sound_waves(const Tree& tree, const Context& context);

/// A weighted sum with an offset added, and only that and the weights fitted.
Expression with_fitted_weights(const Expression& sum, const Context& context);

/// The loss alone, in double precision.
double loss_of(const Tree& tree, const Context& context);

/// An expression's raw values on the rows.
Array values_of(const Expression& expression, const Context& context);

}  // namespace cfr
