#pragma once

// Parts are small random expressions that are in scale with the data. Mutations put them into a
// host tree.

#include "methods/gp/tuning.hpp"
#include "trees/tree_fit.hpp"

namespace cfr {

/// The root of a random subtree that holds an input, if one turns up.
std::optional<Index> varying_subtree(const Expression& expression, Random& random);

class Parts {
public:
    /// `fresh_input` draws from the inputs at large, which are mixed with those of the host.
    Parts(const Expression& host, const Context& context, std::function<Index()> fresh_input);

    Index input();

    /// It is made of inputs and of the host's subtrees.
    Expression random_part();

    /// Applies a random function, over a stretch where that bends but is defined.
    std::optional<Expression> function_of(const Expression& operand, const Array& values);
    std::optional<Expression> function_of(const Expression& operand);

private:
    struct Summary {
        double mean;
        double deviation;
        double low;
        double high;
    };

    Expression atom();
    Expression function_of(const Expression& operand, const Summary& summary, bool gently);
    Expression function_of_input();

    const Expression& host_;
    const Context& context_;
    Random& random_ = context_.random;
    std::function<Index()> fresh_input_;
    std::vector<Index> used_;
};

}  // namespace cfr
