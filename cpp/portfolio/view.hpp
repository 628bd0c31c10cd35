#pragma once

#include <optional>

#include "portfolio/symmetries.hpp"
#include "trees/pursuit.hpp"

namespace cfr {

/// A way to pose the problem anew: target = factor × outer(a formula of the groups). The outer
/// function is one such as exp or sqrt, which can be taken off the target.
struct View {
    Reduction reduction;
    Index outer = 0;  ///< In the table of outer functions

    /// A formula of the groups, as a model of the target.
    [[nodiscard]] Expression around(const Expression& inner) const;

    void persist(Archive& archive);
};

/// A view, and what its inner formula should give on some rows.
struct PosedView {
    View view;
    Aim aim;
};

/// A random view that suits the fit and the language, if one turns up. Unless `may_be_plain`, it
/// differs from the problem as it was given.
std::optional<PosedView> draw_view(const Tree& fit, const TreeRows& rows, bool may_be_plain,
                                   const Bench& bench);

}  // namespace cfr
