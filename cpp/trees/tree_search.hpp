#pragma once

// Searches over trees share how they begin, round their best trees, and end.

#include "core/hash_set.hpp"
#include "search/front_search.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {

class TreeSearch : public FrontSearch<Tree> {
public:
    TreeSearch(const Problem& problem, const SearchOptions& options)
        : TreeSearch(problem, options, problem.by_evidence ? kTreeEvidencePrices : kTreePrices) {}
    TreeSearch(const Problem& problem, const SearchOptions& options, const Prices& prices)
        : FrontSearch(problem.with(prices, kTreeSampling), options) {}

    void offer(const Tree& tree) final;
    [[nodiscard]] std::vector<Model> models() const final;

    [[nodiscard]] double finishing_work() const final;

    /// The best few shapes by score, of which the front may hold only some.
    [[nodiscard]] const std::vector<Tree>& runners_up() const { return runners_up_; }

    void persist(Archive& archive) override;

protected:
    /// The model to fall back on, even if there is no time to search.
    virtual Tree first_tree(const Context& context) { return constant_tree(context); }

    /// What else is worth trying of a formula that the options give to start from.
    virtual std::vector<Tree> variants_of(const Expression& start, const Context& context);

    /// If the options give formulas to start from, this gets their trees and the first tree before
    /// `explore` is first called.
    virtual void begin_with(const std::vector<Tree>& /*trees*/) {}

    /// The finalists, with the choice first.
    virtual std::vector<Tree> polished_trees(const Context& context);

    /// The tree with one more part that the context's rows ask for, if this search can find one.
    [[nodiscard]] virtual std::optional<Expression> extended(const Tree& /*tree*/,
                                                             const Context& /*context*/) const {
        return std::nullopt;
    }

    /// Does one step's worth of searching, once there is a model.
    virtual void explore(const Budget& budget) = 0;

    /// How much more work an exact fit is given, for the search to find a shorter one.
    [[nodiscard]] virtual double work_after_exact() const { return kWorkAfterExact; }

    /// Whether its trees may be rewritten with round constants while it runs.
    [[nodiscard]] virtual bool rounds_as_it_goes() const { return true; }

    /// Whether `offer` has any use for the tree.
    [[nodiscard]] bool is_wanted(const Tree& tree) const;

private:
    void advance(const Budget& budget) final;
    [[nodiscard]] Model printed(const Tree& tree) const final {
        return {tree.expression, std::nullopt, tree.is_standard};
    }
    std::vector<Finalist> finalists(const Context& context) final;
    [[nodiscard]] bool has_shortest_exact(Index size, double work, Index steps) const final;

    void begin(const Context& context);
    [[nodiscard]] bool contends(const Tree& tree) const;
    [[nodiscard]] bool is_runner_up(const Tree& tree) const;
    void round_contenders(const Budget& budget);

    bool begun_ = false;
    std::vector<Tree> runners_up_;
    std::vector<Tree> contenders_;
    HashSet rounded_shapes_;
    double rounding_work_ = 0.0;
};

/// The published searches take each tree as it is, and go by its loss alone.
class ClassicTreeSearch : public FrontSearch<Tree> {
public:
    ClassicTreeSearch(const Problem& problem, const SearchOptions& options)
        : FrontSearch(problem.as_published(), options) {}

protected:
    virtual void explore(const Budget& budget) = 0;

private:
    void advance(const Budget& budget) final;
    [[nodiscard]] Model printed(const Tree& tree) const final { return {tree.expression}; }
    std::vector<Finalist> finalists(const Context& context) final;
};

}  // namespace cfr
