#pragma once

#include "bindings/driver.hpp"
#include "trees/tree_search.hpp"

namespace cfr {

/// From the keywords of `cfr.Engine`, checked and completed.
TreeOptions read_tree_options(const py::dict& given);

/// Each entry's expression, certificate, loss and score.
py::list front_to_python(const TreeSearch& search);

}  // namespace cfr
