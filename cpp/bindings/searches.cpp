#include <numeric>

#include "bindings/driver.hpp"
#include "bindings/options.hpp"
#include "methods/fraction/classic_search.hpp"
#include "methods/fraction/fraction_search.hpp"
#include "methods/gp/classic_search.hpp"
#include "methods/gp/gp_search.hpp"
#include "methods/grammar/beam.hpp"
#include "methods/grammar/counting.hpp"
#include "methods/grammar/exhaustive.hpp"
#include "methods/mcts/classic_search.hpp"
#include "methods/mcts/regrowing_search.hpp"
#include "methods/team/team_search.hpp"
#include "methods/template/template_search.hpp"
#include "trees/noise_search.hpp"

namespace cfr {
namespace {

py::tuple outcome_of(const Run& run, const ModelSearch& search,
                     const std::optional<NoiseModel>& noise) {
    return py::make_tuple(run, entries_to_python(search.outcome().front.entries()),
                          entries_to_python(search.outcome().rivals), noise);
}

/// Binds a search as a function that returns its outcome, and what `more` makes of it.
template <class Kind, class Read, class More>
void bind_search(py::module_& module, const char* name, Read read, More more) {
    module.def(name, [=](const HeldData& held, const py::dict& given,
                         const Supervision& supervision) {
        const Problem problem = read_problem(held.data(), given);
        if (!problem.by_evidence) {
            Kind search(problem, read_search_options(given), read(given));
            const Run run = drive_from_python(search, supervision);
            return py::make_tuple(outcome_of(run, search, {}), more(search));
        }
        NoiseSearch search(problem, read_search_options(given),
                           [own = read(given)](const Problem& posed, const SearchOptions& options) {
                               return std::make_unique<Kind>(posed, options, own);
                           });
        const Run run = drive_from_python(search, supervision);
        return py::make_tuple(outcome_of(run, search, search.noise()),
                              more(static_cast<Kind&>(search.main_search())));
    });
}

py::tuple drive_team(Coupling& coupling, const HeldData& held, Index size, const py::dict& given,
                     const Supervision& supervision) {
    TeamSearch search(read_problem(held.data(), given), read_search_options(given),
                      read_gp_options(given), coupling, size);
    const Run run = drive_from_python(search, supervision);
    py::list members;
    for (const auto& [model, poles] : search.result()) {
        members.append(py::make_tuple(model.formula, poles));
    }
    return py::make_tuple(run, members);
}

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
    const auto visits = [](grammar::SentenceSearch& search) {
        return py::make_tuple(search.take_visits(), search.visited(), search.complete_length(),
                              search.cramped());
    };
    bind_search<grammar::BeamSearch>(module, "search_beam", read_grammar_options, visits);
    bind_search<grammar::ExhaustiveSearch>(module, "search_exhaustively", read_grammar_options,
                                           visits);
    module.def("count_sentences", [](const HeldData& held, const py::dict& given) {
        const std::vector<double> counts =
            count_sentences(make_grammar(held.data(), read_grammar_options(given)));
        return std::accumulate(counts.begin(), counts.end(), 0.0);
    });
    module.def("description_length", [](const Expression& expression, const HeldData& held,
                                        const std::string& name) {
        const Objective& objective = find_objective(name);
        const Problem problem = Problem(held.data(), objective, {{}, held.data().box}, 0)
                                    .with(grammar::description_prices(objective, {}), {});
        const auto [residuals, structure, parameters] =
            description_length(Tree(expression), OwnContext(problem, Budget()));
        return std::tuple(residuals, structure, parameters);
    });
}

}  // namespace

void bind_searches(py::module_& module) {
    const auto nothing = [](const Search&) { return py::none(); };
    const auto playouts = [](const auto& search) { return search.playouts(); };
    const auto records = [](const auto& search) {
        py::list rows;
        for (const auto& [mean, best, worst, duplicates, better, worse] : search.records()) {
            rows.append(py::make_tuple(mean, best, worst, duplicates, better, worse));
        }
        return rows;
    };
    const auto members = [](const py::dict& given) {
        return read_portfolio_options(given["members"]);
    };
    bind_search<FractionSearch>(module, "search_fraction", read_fraction_options, nothing);
    bind_search<ClassicFractionSearch>(module, "search_fraction_classically", read_fraction_options,
                                       nothing);
    bind_search<GpSearch>(module, "search_gp", read_gp_options, records);
    bind_search<ClassicGpSearch>(module, "search_gp_classically", read_gp_options, records);
    bind_search<mcts::RegrowingSearch>(module, "search_by_regrowing", read_mcts_options, playouts);
    bind_search<mcts::ClassicSearch>(module, "search_by_uct", read_mcts_options, playouts);
    bind_search<Portfolio>(module, "search_portfolio", members, nothing);
    bind_grammar(module);

    // The holes are filled by the portfolio if there are options for it, and otherwise by gp.
    const auto form = [=](const py::dict& given) {
        return Template{given["outer"].cast<Expression>(),
                        given["arguments"].cast<std::vector<std::vector<Expression>>>(),
                        given.contains("members") ? Portfolio::for_parts(members(given))
                                                  : GpSearch::for_parts(read_gp_options(given))};
    };
    bind_search<TemplateSearch>(module, "search_template", form, nothing);

    module.def("search_mixed_team",
               [](const Table& target, const Column& mixing, const HeldData& held, Index size,
                  const py::dict& given, const Supervision& supervision) {
                   Mixing coupling(view_of(target), mixing.data(), mixing.ndim() == 2, size);
                   return drive_team(coupling, held, size, given, supervision);
               });
    module.def("search_judged_team",
               [](const ErrorFunction::Function& error, const HeldData& held, Index size,
                  const py::dict& given, const Supervision& supervision) {
                   ErrorFunction coupling(error, held.data().rows(), size);
                   return drive_team(coupling, held, size, given, supervision);
               });
    module.def("allows", [](const py::dict& given, const Expression& expression) {
        return read_language(given).allows(expression);
    });
}

}  // namespace cfr
