#pragma once

#include "bindings/bindings.hpp"
#include "core/data.hpp"
#include "core/driver.hpp"
#include "core/front.hpp"
#include "expression/poles.hpp"

namespace cfr {

using Column = py::array_t<double, py::array::c_style | py::array::forcecast>;

inline ArrayView view_of(const Column& column) { return {column.data(), column.size()}; }

/// Training rows that Python owns, kept alive for as long as C++ looks at them.
class HeldData {
public:
    HeldData(Table inputs, Column target, Column weights, Column dy, Box box, Scaling scaling,
             const py::object& loss);

    [[nodiscard]] const Data& data() const { return data_; }

private:
    Table inputs_;
    Column target_;
    Column weights_;
    Column dy_;
    Data data_;
};

/// Drives a search with the interpreter unlocked. Ctrl-C interrupts it, and so does `observer`,
/// a Python function of the progress, by returning False.
Run drive_from_python(Search& search, const Limits& limits, const py::function& observer);

}  // namespace cfr
