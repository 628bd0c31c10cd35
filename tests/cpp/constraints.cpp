// These tests define constraints of which no search knows, and see that the searches keep them.

#include "methods/fraction/fraction_search.hpp"
#include "methods/gp/gp_search.hpp"
#include "methods/portfolio/portfolio.hpp"
#include "trees.hpp"

namespace cfr::test {
namespace {

/// Any claim about a whole formula. It asks nothing of a part.
struct Claim : Constraint {
    explicit Claim(std::function<bool(const Expression&)> is_true) : is_true(std::move(is_true)) {}

    Certificate check(const Model& model, Rigour /*rigour*/, Effort& /*effort*/) const override {
        return holds_if(is_true(model.formula));
    }
    [[nodiscard]] std::shared_ptr<const Constraint> through(const Derivation&) const override {
        return nullptr;
    }

    std::function<bool(const Expression&)> is_true;
};

/// It allows any whole, and hands another constraint to the parts.
struct ForParts : Claim {
    using Make = std::function<Claim(const Derivation&)>;

    explicit ForParts(Make make)
        : Claim([](const Expression&) { return true; }), make(std::move(make)) {}

    [[nodiscard]] std::shared_ptr<const Constraint> through(
        const Derivation& derivation) const override {
        return std::make_shared<Claim>(make(derivation));
    }

    Make make;
};

bool ignores_second_input(const Expression& formula) {
    const std::vector<Index> used = formula.used_inputs();
    return std::count(used.begin(), used.end(), 1) == 0;
}

/// Any change to a constant can break this, and the law below does, with 10.
bool is_low_in_the_corner(const Expression& formula) {
    return plain_values(formula, Matrix::Constant(1, 2, 2.0))[0] <= 9.0;
}

/// Rows of 3·x0 + x1², with some noise.
Table noisy_law() {
    Random random(0, 0);
    const Matrix inputs = random_matrix(random, 48, 2, 1.0, 2.0);
    const Array noise = random_matrix(random, 48, 1, -0.02, 0.02);
    return {inputs, plain_values(3.0 * x(0) + x(1) * x(1), inputs) + noise};
}

Problem constrained(const Table& table, std::shared_ptr<const Constraint> constraint) {
    Language language;
    language.most_nodes = 30;
    language.operators.reset();
    for (const Op op :
         {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Square, Op::Sqrt, Op::Exp, Op::Log}) {
        language.operators.set(static_cast<int>(op));
    }
    Problem problem = table.problem.with(language);
    problem.constraints.add(std::move(constraint));
    return problem;
}

constexpr GpOptions kSmallGp{16, 2, 0.25, 0.9, true, false};

FractionOptions small_fraction() {
    FractionOptions options;
    options.depth = 2;
    options.mutation_rate = 0.5;
    options.reset = 15;
    options.local_search_every = 1;
    options.row_share = options.window_share = 1.0;
    options.parameter_counts = Array::Zero(2);
    return options;
}

PortfolioOptions small_portfolio() {
    return {
        {}, {}, kSmallGp, {{}, 0, 0.5, 1e7}, {true, {}, 20, {}, false, {}, 1e7}, small_fraction()};
}

template <class Kind, class Options>
Front<Found> searched(const Problem& problem, const Options& options, double work) {
    Kind search(problem, {0, 1}, options);
    const Budget budget;
    while (search.status().effort.work < work) {
        search.step(budget);
    }
    search.finish(budget);
    return search.outcome().front;
}

/// Returns the largest share of the variance that a constrained choice leaves unexplained.
template <class Kind, class Options>
double check_that_constraints_are_kept(const Options& options, double work) {
    const Table table = noisy_law();
    const auto under = [&](bool (*claim)(const Expression&)) {
        return searched<Kind>(constrained(table, std::make_shared<Claim>(claim)), options, work);
    };
    const Front<Found> free = under([](const Expression&) { return true; });
    double worst = 0.0;
    for (const auto claim : {ignores_second_input, is_low_in_the_corner}) {
        CHECK(!claim(free.chosen().model.model.formula));
        const Front<Found> front = under(claim);
        for (const auto& entry : front.entries()) {
            CAPTURE(entry.model.model.formula);
            CHECK(claim(entry.model.model.formula));
        }
        worst = std::max(worst, front.chosen().merit.loss);
    }
    return worst / (table.target - table.target.mean()).square().mean();
}

TEST_CASE("constraints: genetic programming keeps them") {
    CHECK(check_that_constraints_are_kept<GpSearch>(kSmallGp, 4e6) < 0.8);
}

TEST_CASE("constraints: the search for fractions keeps them") {
    // Its local search heads for the free optimum whatever it starts from, so it may be left with a
    // constant.
    CHECK(check_that_constraints_are_kept<FractionSearch>(small_fraction(), 2e6) < 1.001);
}

TEST_CASE("constraints: the portfolio keeps them") {
    CHECK(check_that_constraints_are_kept<Portfolio>(small_portfolio(), 8e6) < 0.8);
}

TEST_CASE("constraints: the finish drops a finalist that breaks one, however good its score") {
    const Table table = noisy_law();
    const Problem problem = constrained(table, std::make_shared<Claim>(ignores_second_input));
    const Budget budget;
    const Front<Found> front = finish({{{3.0 * x(0) + x(1) * x(1)}, {{7, 0.0, -100.0}}},
                                       {{3.0 * x(0) + 2.3}, {{5, 1.0, 0.0}}}},
                                      OwnContext(problem, budget), 1)
                                   .front;
    REQUIRE(front.entries().size() == 1);
    CHECK(front.chosen().merit.size == 5);
}

TEST_CASE("constraints: a subproblem has what each asks of a part, on the derived inputs") {
    const Table table = noisy_law();
    Problem whole = constrained(table, std::make_shared<Claim>(ignores_second_input));
    const DerivedInputs inputs({x(0) - x(1), x(0) * x(1)}, table.inputs);
    whole.constraints.add(std::make_shared<ForParts>([&](const Derivation& derivation) {
        CHECK(derivation.most_nodes == 4);
        CHECK(derivation.data.inputs.data() == inputs.data().inputs.data());
        return Claim([](const Expression& part) { return part.count(Op::Exp) == 0; });
    }));
    const Subproblem subproblem(whole, inputs.data(), {table.target, Array::Ones(48)}, 4, 0);
    const Constraints& part = subproblem.problem().constraints;

    Effort effort;
    const auto allows = [&](const Constraints& constraints, const Expression& formula) {
        return constraints.allow({formula}, Rigour::Final, effort);
    };
    CHECK(!allows(whole.constraints, x(1)));
    CHECK(allows(part, x(1)));
    CHECK(allows(whole.constraints, apply(Op::Exp, x(0))));
    CHECK(!allows(part, apply(Op::Exp, x(0))));
    CHECK(!allows(part, apply(Op::Sin, x(0))));
    CHECK(!allows(part, 2.0 * x(0) + 1.0));

    // The first derived input passes through 0, though the first of the whole doesn't.
    const Model reciprocal{number(1.0) / x(0)};
    CHECK(whole.constraints.poles(reciprocal, Rigour::Final, effort).holds());
    CHECK(part.poles(reciprocal, Rigour::Final, effort).verdict == Verdict::Broken);
}

TEST_CASE("constraints: the portfolio's subsearches ask the parts' own") {
    const Table table = noisy_law();
    int checks = 0;
    const auto count_checks = [&](const Derivation& derivation) {
        return Claim([&checks, columns = derivation.data.inputs.cols()](const Expression& part) {
            REQUIRE(part.input_count() <= columns);
            ++checks;
            return true;
        });
    };
    searched<Portfolio>(constrained(table, std::make_shared<ForParts>(count_checks)),
                        small_portfolio(), 8e6);
    CHECK(checks > 0);
}

}  // namespace
}  // namespace cfr::test
