#pragma once

// These hold Python's data for a search, and drive the search with the interpreter unlocked.

#include "bindings/bindings.hpp"
#include "search/driver.hpp"
#include "search/finish.hpp"

namespace cfr {

using Column = py::array_t<double, py::array::c_style | py::array::forcecast>;

inline ArrayView view_of(const Column& column) { return {column.data(), column.size()}; }

/// Training rows that Python owns, kept alive for as long as C++ looks at them.
class HeldData {
public:
    HeldData(Table inputs, Column target, Column weights, Column dy, const Box& box,
             const std::optional<Scaling>& scaling, const py::object& loss);

    [[nodiscard]] const Data& data() const { return data_; }

private:
    Table inputs_;
    Column target_;
    Column weights_;
    Column dy_;
    Data data_;
};

struct Supervision {
    Limits limits;
    py::function observer;  ///< Of the progress. It interrupts the run by returning False.
    std::shared_ptr<Snapshots> snapshots;  ///< Or null
};

/// Asks with the interpreter locked, after its signal handlers have run. Ctrl-C is a no.
bool goes_on(const std::function<bool()>& ask = [] { return true; });

/// Each entry's expression, certificate, loss, score, whether it is kept, and fraction or None.
py::list entries_to_python(const std::vector<Front<Found>::Entry>& found_entries);

/// Drives a search with the interpreter unlocked. Ctrl-C interrupts it.
Run drive_from_python(Search& search, const Supervision& supervision);

}  // namespace cfr
