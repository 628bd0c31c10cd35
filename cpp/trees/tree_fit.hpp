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
    TreeFitting(const Tree& tree, const Bench& bench, Precision precision,
                double softness = LeastSquares::kSearchSoftness);

    TreeCurve curve;
    LeastSquares problem;
    Vector start;
};

/// The simplified tree, or the one given if only that keeps to the language. Nothing if neither
/// does. It may still be too large.
std::optional<Tree> make_tree(const Expression& expression, const Bench& bench,
                              Purpose purpose = Purpose::Fitting);

/// The best constant.
Tree constant_tree(const Bench& bench);

/// Fits the constants, and sets the variance and the estimate.
void fit(Tree& tree, int iterations, double tolerance, const Bench& bench,
         Precision precision = Precision::Fast, double softness = LeastSquares::kSearchSoftness);

/// Sets the loss, the score and whether the tree is safe. A tree that breaks the language's rules,
/// isn't finite on a row, or has a wave that the rows can't resolve, gets no score.
void assess(Tree& tree, const Bench& bench);

/// Whether the rows can resolve each of its waves.
bool has_sound_waves(const Tree& tree, const Bench& bench);

/// A weighted sum with an offset added, and only that and the weights fitted.
Expression weighed(const Expression& sum, const Bench& bench);

/// The loss alone, in double precision.
double loss_of(const Tree& tree, const Bench& bench);

/// An expression's raw values on the rows.
Array values_of(const Expression& expression, const Bench& bench);

}  // namespace cfr
