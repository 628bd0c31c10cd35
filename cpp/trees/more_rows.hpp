#pragma once

// A sample can't tell close rivals apart, nor show a weak term. So on a long table the last word is
// with as many more rows as the work allows.

#include <functional>

#include "trees/tree.hpp"

namespace cfr {

/// Proposes a tree with one more part, which the context's rows seem to ask for.
using Extender = std::function<std::optional<Expression>(const Tree&, const Context&)>;

/// The rows that so much work allows, or 0 if they would tell no more about this choice.
Index deciding_rows(const Tree& choice, double work, const Problem& problem);

/// The finalists with new scores, and with a better model if there is one. The scores differ as
/// they do on those rows, but the best is on the scale of the sample's.
std::vector<Tree> decided_on_more_rows(std::vector<Tree> finalists, const Extender& extend,
                                       double work, const Context& context);

}  // namespace cfr
