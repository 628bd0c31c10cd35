#pragma once

#include "bindings/driver.hpp"
#include "trees/tree_search.hpp"

namespace cfr {

/// Each entry's expression, certificate, loss and score.
py::list front_to_python(const TreeSearch& search);

}  // namespace cfr
