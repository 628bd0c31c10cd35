#pragma once

#include <memory>
#include <vector>

#include "methods/fraction/options.hpp"
#include "methods/gp/options.hpp"
#include "methods/grammar/sentence_search.hpp"
#include "methods/mcts/options.hpp"
#include "trees/subsearch.hpp"

namespace cfr {

struct PortfolioOptions {
    Language bred;       ///< How large a tree is worth breeding, and of which operators
    Language sentences;  ///< The grammar's own
    GpOptions gp;
    mcts::Options mcts;
    grammar::Options grammar;
    std::optional<FractionOptions> fraction;
    bool transforms = true;
};

/// All the searches on one front. In a step they work side by side, each for its share of the work,
/// and a search's share grows while it improves the choice.
class Portfolio : public TreeSearch {
public:
    Portfolio(const Problem& problem, const SearchOptions& options,
              const PortfolioOptions& members);

    /// Makes portfolios like this one for parts of a problem.
    static SearchMaker for_parts(PortfolioOptions members);

    void persist(Archive& archive) override;

private:
    /// The share of the work that a search starts from.
    struct Shares {
        double law;    ///< If the fit is so close that there may be a law to find
        double rough;  ///< Otherwise
    };

    struct Member {
        Member(std::unique_ptr<Search> search, TreeSearch* peer, Shares shares)
            : search(std::move(search)), peer(peer), shares(shares) {}

        std::unique_ptr<Search> search;
        TreeSearch* peer;  ///< The same, if it scores trees as the portfolio does
        Shares shares;
        double credit = 0.0;   ///< The work that it is owed
        double promise = 0.0;  ///< Grows with its gains, and fades with its work
        Effort counted = {};
        double score = kInfinity;  ///< The score that it gives its own choice
        bool done = false;

        void persist(Archive& archive);
    };

    void explore(const Budget& budget) override;
    [[nodiscard]] double work_after_exact() const override { return 1e8; }
    [[nodiscard]] double share_done() const override;
    void grant_work();
    std::vector<Tree> take_turn(Member& member, const Context& context) const;

    std::vector<Member> members_;
};

}  // namespace cfr
