#pragma once

// The portfolio runs all the searches on one front. In a step they work side by side, each for its
// share of the work, and a search's share grows while it improves the choice.

#include "methods/fraction/space.hpp"
#include "methods/gp/generation.hpp"
#include "methods/gp/weak_terms.hpp"
#include "methods/grammar/sentence_search.hpp"
#include "methods/mcts/options.hpp"
#include "trees/subsearch.hpp"

namespace cfr {

/// A search starts from one of these shares of the work.
struct Shares {
    double law;    ///< If the fit is so close that there may be a law to find
    double rough;  ///< Otherwise
};

struct PortfolioOptions {
    Language bred;       ///< How large a tree is worth breeding, and of which operators
    Language sentences;  ///< The grammar's own
    GpOptions gp;
    mcts::Options mcts;
    grammar::Options grammar;
    std::optional<FractionOptions> fraction;
    std::vector<Expression> standard_curves;
    bool transforms = true;
};

class Portfolio : public FreeFormSearch {
public:
    Portfolio(const Problem& problem, const SearchOptions& given, const PortfolioOptions& members);

    /// Makes portfolios like this one for parts of a problem.
    static SearchMaker for_parts(PortfolioOptions members);

    void persist(Archive& archive) override;

private:
    struct Member {
        std::unique_ptr<Search> search;
        TreeSearch* peer;  ///< The same, if it scores trees as the portfolio does
        Shares shares;
        double credit = 0.0;       ///< The work that it is owed
        double recent_gain = 0.0;  ///< It is 1 after a gain, and fades with the work.
        Effort counted = {};
        double score = kInfinity;  ///< The score that it gives its own choice
        bool done = false;

        void persist(Archive& archive);
    };

    void explore(const Budget& budget) override;
    [[nodiscard]] double work_after_exact() const override;
    [[nodiscard]] double share_done() const override;
    void grant_work();
    std::vector<Tree> take_turn(Member& member, const Context& context) const;

    std::vector<Member> members_;
};

}  // namespace cfr
