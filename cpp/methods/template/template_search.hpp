#pragma once

// This search fills the holes of a user's template. In a step each hole in turn is searched for
// what the rest leaves for it, to first order, and the constants of the whole are then fitted
// together.

#include "trees/subsearch.hpp"

namespace cfr {

/// Each hole stands once in `outer`, as a variable numbered after the inputs.
struct Template {
    Expression outer;
    std::vector<std::vector<Expression>> arguments;  ///< Of each hole, as formulas of the inputs
    SearchMaker maker;                               ///< It makes the search for each hole.
};

class TemplateSearch : public TreeSearch {
public:
    /// The language's operators and nestings bind the holes, and its size and depth the whole.
    TemplateSearch(const Problem& problem, const SearchOptions& options, Template form);

    void persist(Archive& archive) override;

private:
    /// It has each hole as a formula of its arguments, and last the outer formula with its
    /// constants.
    using Filling = std::vector<Expression>;

    Tree first_tree(const Context& context) override;
    std::vector<Tree> variants_of(const Expression& start, const Context& context) override;
    [[nodiscard]] bool rounds_as_it_goes() const override { return false; }
    void explore(const Budget& budget) override;
    std::vector<Tree> polished_trees(const Context& own) override;

    [[nodiscard]] Tree assembled(const Filling& filling) const;
    void take_constants(const Expression& whole, Filling& filling) const;
    /// This is the reverse of `assembled`, for any formula that has the template's form.
    [[nodiscard]] std::optional<Filling> filling_of(const Expression& whole) const;
    Tree attempt(Filling filling, const Context& context);
    void try_in(Index hole, const Expression& found, const Context& context);
    [[nodiscard]] bool is_inverted(Index hole) const;

    /// Turns the hole's formula into what its subsearch looks for, or back.
    [[nodiscard]] Expression oriented(Index hole, const Expression& formula) const;
    [[nodiscard]] PartialResponse response_of(Index hole, const Context& context) const;

    Template form_;
    Language hole_language_;
    Matrix rows_;  ///< The sample's inputs, and a column for each hole
    std::vector<std::unique_ptr<DerivedInputs>> arguments_;
    std::vector<Subsearch> subsearches_;
    Filling best_;
    double best_score_ = kInfinity;
};

}  // namespace cfr
