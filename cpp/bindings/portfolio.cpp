#include "methods/portfolio/portfolio.hpp"

#include "bindings/options.hpp"
#include "bindings/trees.hpp"
#include "methods/gp/gp_search.hpp"
#include "methods/template/template_search.hpp"

namespace cfr {
namespace {

PortfolioOptions read_portfolio_options(const py::dict& by_method) {
    return {read_tree_options(by_method["auto"]), read_gp_options(by_method["gp"]),
            read_mcts_options(by_method["mcts"]), read_grammar_options(by_method["grammar"]),
            read_fraction_options(by_method["cfr"])};
}

py::tuple search_portfolio(const HeldData& held, const py::dict& by_method,
                           const Supervision& supervision) {
    Portfolio search(held.data(), read_portfolio_options(by_method));
    const Run run = drive_from_python(search, supervision);
    return py::make_tuple(run, front_to_python(search));
}

/// By the portfolio if there are options for it, and otherwise by gp.
py::tuple search_template(const Template& form, const HeldData& held, const py::dict& by_method,
                          const Supervision& supervision) {
    const bool all = by_method.contains("auto");
    TemplateSearch search(held.data(), read_tree_options(by_method[all ? "auto" : "gp"]), form,
                          all ? Portfolio::for_parts(read_portfolio_options(by_method))
                              : GpSearch::for_parts(read_gp_options(by_method["gp"])));
    const Run run = drive_from_python(search, supervision);
    return py::make_tuple(run, front_to_python(search));
}

}  // namespace

void bind_portfolio(py::module_& module) {
    local_class<Template>(module, "Template")
        .def(py::init<Expression, std::vector<std::vector<Expression>>>());
    module.def("search_portfolio", &search_portfolio);
    module.def("search_template", &search_template);
}

}  // namespace cfr
