#pragma once

#include <functional>
#include <optional>

#include "trees/tree.hpp"

namespace cfr {

/// Makes small expressions that are in scale with the data.
class Parts {
public:
    /// `fresh_input` draws from the inputs at large, which are mixed with those of the host.
    Parts(const Expression& host, const Context& context, std::function<Index()> fresh_input);

    Index input();

    /// A random one, of inputs and of the host's subtrees.
    Expression random_part();

    /// A random function of an expression, over a stretch where the function bends but is defined.
    std::optional<Expression> bent(const Expression& operand, const Array& values);

    /// The root of a random subtree that holds an input, if there is one.
    static std::optional<Index> varying_subtree(const Expression& expression, Random& random);

private:
    struct Spread {
        double mean;
        double deviation;
        double low;
        double high;
    };

    Expression atom();
    Expression shifted(Index input);
    Expression bent(const Expression& operand, const Spread& spread, bool gently);
    Expression bent_input();

    const Expression& host_;
    const Context& context_;
    Random& random_;
    std::function<Index()> fresh_input_;
    std::vector<Index> used_;
};

}  // namespace cfr
