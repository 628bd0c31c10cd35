#pragma once

#include <memory>
#include <vector>

#include "trees/pursuit.hpp"

namespace cfr {

/// A formula with holes. Each stands once in `outer`, as a variable numbered after the inputs.
struct Template {
    Expression outer;
    std::vector<std::vector<Expression>> arguments;  ///< Of each hole, as formulas of the inputs
};

/// Fills a template. In a step each hole in turn is searched for what the rest leaves for it, to
/// first order, and the constants of the whole are then fitted together.
class TemplateSearch : public TreeSearch {
public:
    /// The options' operators and nestings bind the holes, and their size and depth the whole.
    TemplateSearch(const Data& data, const TreeOptions& options, Template form,
                   const SearchMaker& maker);

    void persist(Archive& archive) override;

private:
    /// Each hole as a formula of its arguments, and last the outer formula with its own constants.
    using Filling = std::vector<Expression>;

    Tree first_tree(const Bench& bench) override;
    std::vector<Tree> variants_of(const Expression& start, const Bench& bench) override;
    [[nodiscard]] bool rounds_as_it_goes() const override { return false; }
    void explore(const Budget& budget) override;
    std::vector<Tree> polished_trees(const Budget& budget) override;

    [[nodiscard]] Tree assembled(const Filling& filling) const;
    void take_constants(const Expression& whole, Filling& filling) const;
    /// The reverse of `assembled`, for any formula that has the template's form.
    [[nodiscard]] std::optional<Filling> filling_of(const Expression& whole) const;
    Tree attempt(Filling filling, const Bench& bench);
    void try_in(Index hole, const Expression& found, const Bench& bench);
    [[nodiscard]] bool is_inverted(Index hole) const;

    /// From the hole's formula to what its pursuit looks for, or back.
    [[nodiscard]] Expression turned(Index hole, const Expression& formula) const;
    [[nodiscard]] Aim aim_of(Index hole, const Bench& bench) const;

    Template form_;
    Language hole_language_;
    Matrix rows_;  ///< The sample's inputs, and a column for each hole
    std::vector<std::unique_ptr<DerivedInputs>> arguments_;
    std::vector<Pursuit> pursuits_;
    Filling best_;
    double best_score_ = kInfinity;
};

}  // namespace cfr
