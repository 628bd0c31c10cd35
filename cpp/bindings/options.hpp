#pragma once

// These read each method's options from the keywords of `cfr.Engine`, once Python has checked and
// completed them.

#include "bindings/bindings.hpp"
#include "methods/portfolio/portfolio.hpp"

namespace cfr {

Language read_language(const py::dict& given);
Problem read_problem(const Data& data, const py::dict& given);
SearchOptions read_search_options(const py::dict& given);
FractionOptions read_fraction_options(const py::dict& given);
GpOptions read_gp_options(const py::dict& given);
grammar::Options read_grammar_options(const py::dict& given);
mcts::Options read_mcts_options(const py::dict& given);

/// This one takes a dictionary of them by method.
PortfolioOptions read_portfolio_options(const py::dict& by_method);

}  // namespace cfr
