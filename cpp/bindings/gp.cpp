#include "bindings/trees.hpp"
#include "gp/gp_search.hpp"

namespace cfr {
namespace {

GpOptions read_gp_options(const py::dict& given) {
    GpOptions options{read_tree_options(given)};
    read(given, "population", options.population);
    read(given, "tournament", options.tournament);
    read(given, "crossover_chance", options.crossover_chance);
    read(given, "mutation_chance", options.mutation_chance);
    read(given, "elitism", options.elitism);
    read(given, "statistics", options.statistics);
    return options;
}

py::tuple search_gp(const HeldData& held, const py::dict& options, const Limits& limits, const py::function& observer) {
    GpSearch search(held.data(), read_gp_options(options));
    const Run run = drive_from_python(search, limits, observer);
    py::list records;
    for (const auto& [mean, best, worst, duplicates, better, worse] : search.records()) {
        records.append(py::make_tuple(mean, best, worst, duplicates, better, worse));
    }
    return py::make_tuple(run, front_to_python(search), records);
}

}  // namespace

void bind_gp(py::module_& module) { module.def("search_gp", &search_gp); }

}  // namespace cfr
