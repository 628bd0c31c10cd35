#include "bindings/driver.hpp"

#include "methods/fraction/tuning.hpp"
#include "search/noise.hpp"

namespace cfr {
namespace {

/// Lets Python read a snapshot in place.
struct SharedState {
    Snapshots::State bytes;
};

constexpr std::array kFamilies{"constant", "root", "relative"};

const char* name_of(StopReason reason) {
    constexpr std::array kNames{"steps", "work",        "time",    "converged",
                                "exact", "interrupted", "complete"};
    static_assert(kNames.size() == static_cast<std::size_t>(StopReason::Complete) + 1);
    return kNames[static_cast<std::size_t>(reason)];
}

}  // namespace

HeldData::HeldData(Table inputs, Column target, Column weights, Column dy, const Box& box,
                   const std::optional<Scaling>& scaling, const py::object& loss)
    : inputs_(std::move(inputs)),
      target_(std::move(target)),
      weights_(std::move(weights)),
      dy_(std::move(dy)),
      data_{view_of(inputs_),
            {view_of(target_), view_of(weights_), view_of(dy_), loss.cast<RowLoss>(), 0.0,
             rounding_within(box)},
            box,
            scaling.value_or(Scaling{box.middle(), Array::Ones(box.low.size())})} {}

bool goes_on(const std::function<bool()>& ask) {
    const py::gil_scoped_acquire locked;
    try {
        if (PyErr_CheckSignals() != 0) {
            throw py::error_already_set();
        }
        return ask();
    } catch (const py::error_already_set& error) {
        if (error.matches(PyExc_KeyboardInterrupt)) {
            return false;
        }
        throw;
    }
}

Run drive_from_python(Search& search, const Supervision& supervision) {
    const py::gil_scoped_release unlocked;
    return drive(
        search, supervision.limits,
        [&](const Progress& progress) {
            return goes_on([&] { return supervision.observer(progress).cast<bool>(); });
        },
        supervision.snapshots.get());
}

py::list entries_to_python(const std::vector<Front<Found>::Entry>& found_entries) {
    py::list entries;
    for (const auto& [found, merit, was_chosen, is_kept] : found_entries) {
        entries.append(py::make_tuple(found.model.formula, found.poles, merit.loss, merit.score,
                                      is_kept, found.model.fraction));
    }
    return entries;
}

void bind_driver(py::module_& module) {
    py::register_local_exception<NoFiniteModel>(
        module, "NoFiniteModel", py::module_::import("cfr.errors").attr("InputError"));
    py::register_local_exception<BadState>(module, "BadState");

    local_class<Noise>(module, "Noise")
        .def(py::init([](const std::string& family, double floor, double skew) {
            Noise noise{
                static_cast<NoiseFamily>(std::find(kFamilies.begin(), kFamilies.end() - 1, family) -
                                         kFamilies.begin()),
                floor};
            noise.skew = skew;
            return noise;
        }))
        .def_property_readonly(
            "family", [](const Noise& self) { return kFamilies[static_cast<int>(self.family)]; })
        .def_readonly("floor", &Noise::floor)
        .def_readonly("is_pure", &Noise::is_pure)
        .def_readonly("skew", &Noise::skew)
        .def_readonly("row_worth", &Noise::row_worth)
        .def("transformed", &Noise::transformed)
        .def("restored", &Noise::restored)
        .def("size_at", &Noise::size_at)
        .def("unskewed", &Noise::unskewed);
    local_class<NoiseModel>(module, "NoiseModel")
        .def_readonly("noise", &NoiseModel::noise)
        .def_readonly("outliers", &NoiseModel::outliers);
    local_class<Scaling>(module, "Scaling").def(py::init<Array, Array, double, double>());
    local_class<HeldData>(module, "Data")
        .def(py::init<Table, Column, Column, Column, Box, std::optional<Scaling>, py::object>(),
             py::arg("X"), py::arg("y"), py::arg("weights"), py::arg("dy"), py::arg("box"),
             py::arg("scaling") = py::none(), py::arg("loss") = py::none());
    local_class<Limits>(module, "Limits")
        .def(py::init<double, double, double, double>(), py::arg("steps"), py::arg("work"),
             py::arg("seconds"), py::arg("patience"));
    py::class_<SharedState>(module, "SharedState", py::module_local(), py::buffer_protocol())
        .def_buffer([](const SharedState& self) {
            return py::buffer_info(reinterpret_cast<const std::uint8_t*>(self.bytes->data()),
                                   length(*self.bytes));
        });
    local_class<Snapshots, std::shared_ptr<Snapshots>>(module, "Snapshots")
        .def(py::init<std::string>())
        .def("latest", [](const Snapshots& self) {
            return py::memoryview(py::cast(SharedState{self.latest()}));
        });
    local_class<Supervision>(module, "Supervision")
        .def(py::init<Limits, py::function, std::shared_ptr<Snapshots>>());
    local_class<Progress>(module, "Progress")
        .def_readonly("step", &Progress::step)
        .def_readonly("seconds", &Progress::seconds)
        .def_readonly("done", &Progress::done)
        .def_property_readonly("evaluations",
                               [](const Progress& p) { return p.status.effort.evaluations; })
        .def_property_readonly("loss", [](const Progress& p) { return p.status.loss; })
        .def_property_readonly("score", [](const Progress& p) { return p.status.score; })
        .def_property_readonly("expression", [](const Progress& p) { return p.status.model; })
        .def_property_readonly("fitted_rows",
                               [](const Progress& p) { return p.status.fitted_rows; })
        .def_property_readonly("size", [](const Progress& p) { return p.status.size; });
    local_class<Run>(module, "Run")
        .def_property_readonly("reason", [](const Run& run) { return name_of(run.reason); })
        .def_readonly("last", &Run::last)
        .def_readonly("history", &Run::history);

    module.def("ranges_of", [](const Table& table) { return ranges_of(view_of(table)); });
    module.def("front_of", [](const std::vector<std::tuple<Index, double, double, bool>>& entries) {
        std::vector<Merit> merits;
        std::vector<bool> kept;
        for (const auto& [size, loss, score, is_kept] : entries) {
            merits.push_back({size, loss, score});
            kept.push_back(is_kept);
        }
        const Front<Index> front = front_of(merits, kept);
        std::vector<std::pair<Index, bool>> left;
        for (const auto& entry : front.entries()) {
            left.emplace_back(entry.model, entry.is_kept);
        }
        return left;
    });

    const py::dict objectives;
    for (const Objective& each : cfr::objectives()) {
        const bool by_dy = each.factor == Factor::OverDy;
        objectives[py::str(each.name)] =
            py::dict(py::arg("needs_dy") = by_dy || each.factor == Factor::YOverDy,
                     py::arg("relative") = each.factor == Factor::OverY,
                     py::arg("penalised") = each.penalised,
                     py::arg("finds_noise") = each.open != OpenNoise::None,
                     py::arg("error_size") = each.traits.is_error_size,
                     py::arg("least_squares") =
                         each.traits.is_sum_of_squares && (by_dy || each.factor == Factor::One));
    }
    objectives.attr("pop")("custom");
    module.attr("OBJECTIVES") = objectives;
    module.def("stacked_merit", [](const std::string& name, const Array& prediction,
                                   const HeldData& held, double stages) {
        const Data& data = held.data();
        const auto loss =
            Loss::calibrated({find_objective(name), data.observed, row_range(0, data.rows())});
        const double value = (*loss)(prediction);
        return std::pair(value,
                         score({real(data.rows()), loss->excess(value)}, {stages}, kStackedPrices));
    });
    module.def("objective_value",
               [](const std::string& name, const Array& prediction, const Column& target,
                  const Column& weights, const Column& dy, double parameters) {
                   const Objective& objective = find_objective(name);
                   const Observations observed{view_of(target), view_of(weights), view_of(dy)};
                   return objective.make({objective, observed, row_range(0, target.size())})
                       ->value(prediction, parameters);
               });
}

}  // namespace cfr
