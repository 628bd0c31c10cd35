#include "bindings/options.hpp"

#include <map>

#include "constraints/resolved_waves.hpp"

namespace cfr {
namespace {

/// Copies an entry of a dictionary of options to a field.
template <class Field>
void read(const py::dict& given, const char* name, Field& field) {
    field = given[name].cast<Field>();
}

template <class Enum>
void read(const py::dict& given, const char* name, Enum& field,
          const std::map<std::string, Enum>& by_name) {
    field = by_name.at(given[name].cast<std::string>());
}

}  // namespace

SearchOptions read_search_options(const py::dict& given) {
    SearchOptions options;
    read(given, "seed", options.seed);
    read(given, "threads", options.threads);
    read(given, "breadth", options.breadth);
    read(given, "start", options.start);
    return options;
}

Problem read_problem(const Data& data, const py::dict& given) {
    Constraints constraints(given.contains("operators") ? read_language(given) : Language(),
                            data.box);
    constraints.add(std::make_shared<ResolvedWaves>(data, true));
    return {data, find_objective(given["objective"].cast<std::string>()), std::move(constraints),
            given["seed"].cast<std::uint64_t>()};
}

Language read_language(const py::dict& given) {
    Language language;
    read(given, "max_size", language.most_nodes);
    read(given, "max_depth", language.most_depth);
    const auto position = [](const std::string& name) {
        return static_cast<int>(find_operator(name));
    };
    language.operators.reset();
    for (const auto& name : given["operators"].cast<std::vector<std::string>>()) {
        language.operators.set(position(name));
    }
    for (const auto& [outer, inner] :
         given["forbid"].cast<std::vector<std::pair<std::string, std::string>>>()) {
        language.forbidden_inside[position(outer)].set(position(inner));
    }
    return language;
}

FractionOptions read_fraction_options(const py::dict& given) {
    FractionOptions options;

    read(given, "standardised", options.standardised);
    read(given, "depth", options.depth);
    read(given, "base", options.form.base);
    read(given, "integer_only", options.integer_only);
    read(given, "origin", options.origin);
    read(given, "mutation_rate", options.mutation_rate);
    read(given, "reset", options.reset);
    read(given, "local_search_every", options.local_search_every);
    read(given, "delta", options.delta);
    read(given, "row_share", options.row_share);
    read(given, "contiguous", options.contiguous);
    read(given, "window_share", options.window_share);
    read(given, "regression_chance", options.regression_chance);
    read(given, "solution", options.solution);
    read(given, "parameter_counts", options.parameter_counts);
    read(given, "integer_terms", options.form.rounding,
         {{"off", Rounding::Off},
          {"floor", Rounding::Floor},
          {"round", Rounding::Round},
          {"ceiling", Rounding::Ceiling}});
    read(given, "init", options.start,
         {{"constant", Start::Constant},
          {"random", Start::Random},
          {"avg", Start::Average},
          {"sol", Start::Solution},
          {"linreg", Start::Regression}});
    if (const auto simplex = given["nelder_mead"].cast<std::optional<std::array<Index, 3>>>()) {
        options.nelder_mead = {(*simplex)[0], (*simplex)[1], (*simplex)[2]};
    }
    return options;
}

GpOptions read_gp_options(const py::dict& given) {
    GpOptions options;
    read(given, "population", options.population);
    read(given, "tournament", options.tournament);
    read(given, "crossover_chance", options.crossover_chance);
    read(given, "mutation_chance", options.mutation_chance);
    read(given, "elitism", options.elitism);
    read(given, "statistics", options.statistics);
    return options;
}

grammar::Options read_grammar_options(const py::dict& given) {
    grammar::Options options;

    read(given, "noise_sigma", options.sigma);
    read(given, "max_length", options.most_length);
    read(given, "beam_width", options.beam_width);
    read(given, "listing", options.listing);
    read(given, "memory", options.memory);
    const py::object factors = given["factors"];
    options.has_inputs = factors.contains("input");
    for (std::size_t kind = 0; kind < grammar::kFactorKinds.size(); ++kind) {
        if (factors.contains(grammar::kFactorKinds[kind].name)) {
            options.kinds.push_back(static_cast<std::uint8_t>(kind));
        }
    }
    return options;
}

mcts::Options read_mcts_options(const py::dict& given) {
    mcts::Options options;

    read(given, "iterations", options.iterations);
    read(given, "nesting", options.nesting);
    read(given, "exploration", options.exploration);
    read(given, "memory", options.memory);
    return options;
}

PortfolioOptions read_portfolio_options(const py::dict& by_method) {
    return {read_language(by_method["gp"]),
            read_language(by_method["grammar"]),
            read_gp_options(by_method["gp"]),
            read_mcts_options(by_method["mcts"]),
            read_grammar_options(by_method["grammar"]),
            read_fraction_options(by_method["cfr"]),
            by_method["standard_curves"].cast<std::vector<Expression>>()};
}

}  // namespace cfr
