#pragma once

// Searches whose trees may have any form take up weak terms as the genetic programming would.

#include "trees/tree_search.hpp"

namespace cfr {

class FreeFormSearch : public TreeSearch {
public:
    using TreeSearch::TreeSearch;

private:
    /// The most promising of all products and quotients of a few inputs, and of random parts, is
    /// worked in.
    [[nodiscard]] std::optional<Expression> extended(const Tree& parent,
                                                     const Context& context) const final;
};

}  // namespace cfr
