#include "bindings/options.hpp"

namespace cfr {
namespace {

/// Copies an entry of a dictionary of options to a field.
template <class Field>
void read(const py::dict& given, const char* name, Field& field) {
    field = given[name].cast<Field>();
}

template <class Options>
void read_common(const py::dict& given, Options& options) {
    read(given, "seed", options.seed);
    read(given, "threads", options.threads);
    read(given, "breadth", options.breadth);
    read(given, "classic", options.classic);
    options.objective = &find_objective(given["objective"].cast<std::string>());
}

}  // namespace

TreeOptions read_tree_options(const py::dict& given) {
    TreeOptions options;
    read_common(given, options);
    read(given, "start", options.start);
    Language& language = options.language;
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
    return options;
}

FractionOptions read_fraction_options(const py::dict& given) {
    FractionOptions options;
    read_common(given, options);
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
    options.form.rounding = static_cast<Rounding>(given["integer_terms"].cast<int>());
    options.start = static_cast<Start>(given["init"].cast<int>());
    if (const auto simplex = given["nelder_mead"].cast<std::optional<std::array<Index, 3>>>()) {
        options.nelder_mead = {(*simplex)[0], (*simplex)[1], (*simplex)[2]};
    }
    return options;
}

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

grammar::Options read_grammar_options(const py::dict& given) {
    grammar::Options options;
    options.trees = read_tree_options(given);
    options.trees.by_description_length = true;
    read(given, "sigma", options.trees.sigma);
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
    options.trees = read_tree_options(given);
    read(given, "iterations", options.iterations);
    read(given, "nesting", options.nesting);
    read(given, "exploration", options.exploration);
    read(given, "memory", options.memory);
    return options;
}

}  // namespace cfr
