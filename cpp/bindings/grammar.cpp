#include <numeric>

#include "bindings/options.hpp"
#include "bindings/trees.hpp"
#include "methods/grammar/beam.hpp"
#include "methods/grammar/counting.hpp"
#include "methods/grammar/exhaustive.hpp"
#include "trees/description_length.hpp"

namespace cfr {
namespace {

template <class Kind>
py::tuple search_sentences(const HeldData& held, const py::dict& options,
                           const Supervision& supervision) {
    Kind search(held.data(), read_grammar_options(options));
    const Run run = drive_from_python(search, supervision);
    return py::make_tuple(run, front_to_python(search), search.take_visits(), search.visited(),
                          search.complete_length(), search.cramped());
}

}  // namespace

void bind_grammar(py::module_& module) {
    const py::dict operators;
    for (const grammar::FactorKind& kind : grammar::kFactorKinds) {
        operators[py::str(kind.name)] = describe(kind.op).name;
    }
    module.attr("FACTORS") = operators;
    using Visits = PackedList<grammar::Visit>;
    local_class<Visits>(module, "Visits")
        .def("__len__", &Visits::size)
        .def("at", [](const Visits& visits, Index i) {
            auto [length, expression, loss, description_length] = visits[i];
            return std::tuple(std::move(expression), length, loss, description_length);
        });
    module.def("search_beam", &search_sentences<grammar::BeamSearch>);
    module.def("search_exhaustively", &search_sentences<grammar::ExhaustiveSearch>);
    module.def("count_sentences", [](const HeldData& held, const py::dict& options) {
        const std::vector<double> counts =
            count_sentences(make_grammar(held.data(), read_grammar_options(options)));
        return std::accumulate(counts.begin(), counts.end(), 0.0);
    });
    module.def("description_length", [](const Expression& expression, const HeldData& held,
                                        const std::string& objective, std::optional<double> sigma) {
        const TreeTask task(held.data(), {0, 1, &find_objective(objective), true, {}, true, sigma});
        Random unused(0, 0);
        Effort uncounted;
        const auto [residuals, structure, parameters] =
            description_length({expression}, {task, task.sample, unused, uncounted, Budget()});
        return std::tuple(residuals, structure, parameters);
    });
}

}  // namespace cfr
