#include "bindings/trees.hpp"

#include "bindings/options.hpp"
#include "expression/interval.hpp"
#include "expression/simplify.hpp"
#include "trees/prices.hpp"

namespace cfr {
py::list front_to_python(const TreeSearch& search) {
    py::list front;
    for (const auto& [found, merit, was_chosen, is_kept] : search.result().entries()) {
        front.append(
            py::make_tuple(found.expression, found.certificate, merit.loss, merit.score, is_kept));
    }
    return front;
}

void bind_trees(py::module_& module) {
    module.attr("TREE_SAMPLE_ROWS") = kSampleRows;
    module.def("tree_node_price", &node_price);
    module.def("simplify", [](const Expression& expression) {
        const Canonical canonical = simplify(expression, {}, Purpose::Printing);
        return std::pair(canonical.expression, canonical.shape);
    });
    module.def("allows", [](const py::dict& options, const Expression& expression) {
        return read_tree_options(options).language.allows(expression);
    });
    module.def("enclose", [](const Expression& expression, const Box& box) {
        const Interval interval = enclose(expression, box);
        return std::pair(interval.low, interval.high);
    });
    module.def("certify", py::overload_cast<const Expression&, const Box&, Index>(&certify));
}

}  // namespace cfr
