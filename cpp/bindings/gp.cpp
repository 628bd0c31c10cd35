#include "bindings/options.hpp"
#include "bindings/trees.hpp"
#include "methods/gp/gp_search.hpp"
#include "methods/team/team_search.hpp"

namespace cfr {
namespace {

py::tuple search_gp(const HeldData& held, const py::dict& options, const Supervision& supervision) {
    GpSearch search(held.data(), read_gp_options(options));
    const Run run = drive_from_python(search, supervision);
    py::list records;
    for (const auto& [mean, best, worst, duplicates, better, worse] : search.records()) {
        records.append(py::make_tuple(mean, best, worst, duplicates, better, worse));
    }
    return py::make_tuple(run, front_to_python(search), records);
}

py::tuple drive_team(Coupling& coupling, const HeldData& held, Index size, const py::dict& options,
                     const Supervision& supervision) {
    TeamSearch search(held.data(), coupling, size, read_gp_options(options));
    const Run run = drive_from_python(search, supervision);
    py::list members;
    for (const auto& [expression, certificate] : search.result()) {
        members.append(py::make_tuple(expression, certificate));
    }
    return py::make_tuple(run, members);
}

py::tuple search_mixed_team(const Table& target, const Column& mixing, const HeldData& held,
                            Index size, const py::dict& options, const Supervision& supervision) {
    Mixing coupling(view_of(target), mixing.data(), mixing.ndim() == 2, size);
    return drive_team(coupling, held, size, options, supervision);
}

py::tuple search_judged_team(const ErrorFunction::Function& error, const HeldData& held, Index size,
                             const py::dict& options, const Supervision& supervision) {
    ErrorFunction coupling(error, held.data().rows(), size);
    return drive_team(coupling, held, size, options, supervision);
}

}  // namespace

void bind_gp(py::module_& module) {
    module.def("search_gp", &search_gp);
    module.def("search_mixed_team", &search_mixed_team);
    module.def("search_judged_team", &search_judged_team);
}

}  // namespace cfr
