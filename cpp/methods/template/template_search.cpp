#include "methods/template/template_search.hpp"

#include "eval/interpreter.hpp"
#include "eval/waves.hpp"
#include "expression/derivative.hpp"
#include "methods/template/tuning.hpp"
#include "trees/tree_polish.hpp"

namespace cfr {
namespace {

Problem for_the_whole(const Problem& problem) {
    Language language = problem.language();
    language.operators.set();
    language.forbidden_inside = {};
    Problem whole = problem.with(language);
    whole.has_single_digits = false;  // The data's size tells nothing of a hole's.
    return whole;
}

/// Writes a subtree as a formula of the arguments, if it reads the inputs only through them.
std::optional<Expression> in_terms_of(const Expression& whole, Index root,
                                      const std::vector<Expression>& arguments) {
    std::vector<Node> reversed;
    for (Index at = root, first = whole.start_of(root); at >= first;) {
        const std::vector<NamedNode> part = to_named(whole.subtree(at));
        const auto is_part = [&](const Expression& each) { return to_named(each) == part; };
        const auto argument = std::find_if(arguments.begin(), arguments.end(), is_part);
        if (argument != arguments.end()) {
            reversed.push_back(Expression::variable(argument - arguments.begin()).nodes[0]);
            at -= argument->size();
        } else if (whole.nodes[at].op == Op::Variable) {
            return std::nullopt;
        } else {
            reversed.push_back(whole.nodes[at--]);
        }
    }
    return Expression{{reversed.rbegin(), reversed.rend()}};
}

/// Moves each constant in turn to the best of all sizes and signs, where a descent can take over.
void scan_scales(Tree& tree, const Context& context) {
    TreeFitting fitting(tree, context, Precision::Plain);
    Point best = fitting.squares.at(fitting.start);
    for (Index i = 0; i < best.parameters.size(); ++i) {
        Point trial = best;
        for (int step = -kScanSteps; step <= kScanSteps && !context.budget.expired(); ++step) {
            for (const double sign : {1.0, -1.0}) {
                trial.parameters[i] = sign * std::pow(10.0, kScanStep * step);
                fitting.squares.evaluate(trial);
                if (trial.sum_of_squares < kScanRatio * best.sum_of_squares) {
                    best = trial;
                }
            }
        }
    }
    fitting.curve.program().write(best.parameters, tree.expression);
}

}  // namespace

TemplateSearch::TemplateSearch(const Problem& problem, const SearchOptions& options, Template form)
    : TreeSearch(for_the_whole(problem), options),
      form_(std::move(form)),
      hole_language_(problem.language()) {
    const InputView inputs = this->problem().sample().inputs();
    const Index holes = length(form_.arguments);
    rows_.setZero(inputs.rows(), inputs.cols() + holes);
    rows_.leftCols(inputs.cols()) = inputs;
    const Index room = hole_language_.most_nodes - form_.outer.size() + holes;
    for (const std::vector<Expression>& arguments : form_.arguments) {
        arguments_.push_back(std::make_unique<DerivedInputs>(arguments, rows_));
        subsearches_.emplace_back(problem.by_least_squares(), arguments_.back()->data(),
                                  std::max<Index>(1, 2 * room / (holes + 1)), options, form_.maker);
    }
}

Tree TemplateSearch::assembled(const Filling& filling) const {
    std::vector<Expression> variables(rows_.cols());
    for (Index i = 0; i < rows_.cols(); ++i) {
        const Index hole = i - problem().data().inputs.cols();
        variables[i] =
            hole < 0 ? Expression::variable(i) : substituted(filling[hole], form_.arguments[hole]);
    }
    return Tree(substituted(filling.back(), variables));
}

/// This is the reverse of `assembled`, for a tree that differs from its result only in its
/// constants.
void TemplateSearch::take_constants(const Expression& whole, Filling& filling) const {
    const Index inputs = problem().data().inputs.cols();
    auto next = whole.nodes.begin();
    for (Node& node : filling.back().nodes) {
        if (node.op != Op::Variable || node.input < inputs) {
            node = *next++;
            continue;
        }
        const Index hole = node.input - inputs;
        for (Node& inner : filling[hole].nodes) {
            if (inner.op == Op::Variable) {
                next += form_.arguments[hole][inner.input].size();
            } else {
                inner = *next++;
            }
        }
    }
    CFR_CHECK(next == whole.nodes.end());
}

std::optional<TemplateSearch::Filling> TemplateSearch::filling_of(const Expression& whole) const {
    const Index inputs = problem().data().inputs.cols();
    Filling filling(form_.arguments.size());
    filling.push_back(form_.outer);
    // Matching starts at the root, since a hole's end is known only once all after it is matched.
    Index at = whole.size() - 1;
    for (auto node = filling.back().nodes.rbegin(); node != filling.back().nodes.rend(); ++node) {
        if (node->op == Op::Variable && node->input >= inputs) {
            const Index hole = node->input - inputs;
            std::optional<Expression> inner = in_terms_of(whole, at, form_.arguments[hole]);
            if (!inner) {
                return std::nullopt;
            }
            filling[hole] = std::move(*inner);
            at = whole.start_of(at) - 1;
        } else if (whole.nodes[at].op == node->op && whole.nodes[at].input == node->input) {
            node->value = whole.nodes[at--].value;
        } else {
            return std::nullopt;
        }
    }
    return filling;
}

std::vector<Tree> TemplateSearch::variants_of(const Expression& start, const Context& context) {
    std::optional<Filling> filling = filling_of(start);
    return filling ? std::vector{attempt(std::move(*filling), context)} : std::vector<Tree>{};
}

Tree TemplateSearch::attempt(Filling filling, const Context& context) {
    Tree tree = assembled(filling);
    fit(tree, kLongFit, context);
    judge(tree, context);
    if (tree.score < best_score_) {
        take_constants(tree.expression, filling);
        best_ = std::move(filling);
        best_score_ = tree.score;
    }
    return tree;
}

Tree TemplateSearch::first_tree(const Context& context) {
    Random& random = context.random;
    // Ones suit most forms. Others, such as log(f(x) - z), are defined only for some constants.
    for (int i = 0; i < kFirstTries; ++i) {
        Filling filling(form_.arguments.size(), Expression::constant(1.0));
        filling.push_back(form_.outer);
        for (Expression& part : filling) {
            for (Node& node : part.nodes) {
                if (i > 0 && node.is_parameter()) {
                    node.value = random.sign() * std::exp(kLogSpreadPerTry * random.uniform(-i, i));
                }
            }
        }
        if (i == 1) {
            Tree scanned = assembled(best_.empty() ? filling : best_);
            scan_scales(scanned, context.on(problem().screening()));
            take_constants(scanned.expression, filling);
        }
        if (best_.empty() || !context.budget.expired()) {
            attempt(std::move(filling), context);
        }
    }
    if (best_.empty()) {
        throw NoFiniteModel(
            "the template can't be fitted with constants in its holes: it must be finite on all "
            "rows, keep to max_depth, and change with each hole");
    }
    Tree tree = assembled(best_);
    judge(tree, context);
    return tree;
}

/// A divisor is searched for as its reciprocal, in which the whole is linear.
bool TemplateSearch::is_inverted(Index hole) const {
    const Index variable = problem().data().inputs.cols() + hole;
    const auto divides = [&](const Node& node, const Node& next) {
        return node.op == Op::Variable && node.input == variable && next.op == Op::Div;
    };
    const std::vector<Node>& nodes = form_.outer.nodes;
    return hole_language_.has(Op::Div) &&
           std::adjacent_find(nodes.begin(), nodes.end(), divides) != nodes.end();
}

Expression TemplateSearch::oriented(Index hole, const Expression& formula) const {
    const Expression inverse = apply(Op::Div, Expression::fixed(1.0), formula);
    return is_inverted(hole) ? simplify(inverse, hole_language_, Purpose::Fitting).expression
                             : formula;
}

PartialResponse TemplateSearch::response_of(Index hole, const Context& context) const {
    const Index inputs = problem().data().inputs.cols();
    Matrix rows = rows_;
    for (Index i = 0; i < length(arguments_); ++i) {
        rows.col(inputs + i) = evaluate(best_[i], arguments_[i]->data().inputs);
    }
    const Array values = rows.col(inputs + hole);
    const double size = std::sqrt(values.square().mean());
    TreeFitting fitting(assembled(best_), context, Precision::Full);
    const Point point = fitting.squares.at(fitting.start);
    const Array slope = evaluate(derivative(best_.back(), inputs + hole), view_of(rows)) *
                        fitting.squares.row_scales(point).head(rows.rows()) /
                        context.loss().target_scale();
    const Array step = point.residuals.head(rows.rows()) / slope;
    const auto sound = (step.isFinite() && slope.isFinite()).eval();
    context.effort.spend(200.0 * real(rows.rows()));
    const Array move = sound.select(step, 0.0);
    const Array weight = sound.select(slope.square(), 0.0);
    if (is_inverted(hole)) {
        const Array inverse = values.inverse();
        return {inverse - move * inverse.square(), weight * (values / size).square().square(),
                kResponsePrecision / size};
    }
    return {values + move, weight, kResponsePrecision * size};
}

void TemplateSearch::explore(const Budget& budget) {
    const Context own = context(budget);
    for (Index hole = 0; hole < length(subsearches_) && !budget.expired(); ++hole) {
        Subsearch& subsearch = subsearches_[hole];
        subsearch.follow(response_of(hole, own), oriented(hole, best_[hole]), own.random);
        const double end = own.effort.work + kWorkInTurn * real(options().breadth);
        do {
            subsearch.step(budget, own.effort);
            own.effort.spend(1e5);
        } while (own.effort.work < end && !budget.expired());

        // Once all constants are refitted, a smaller formula may do as well as the hole's choice.
        const Front<Tree>& found = subsearch.search().front();
        const Index chosen = found.chosen_index();
        for (Index i = 0; i < std::min(kTriedInTurn, chosen + 1); ++i) {
            const Index entry = i == 0 ? chosen : own.random.below(chosen);
            try_in(hole, found.entries()[entry].model.expression, own);
        }
    }
}

void TemplateSearch::try_in(Index hole, const Expression& found, const Context& context) {
    // The response is right only to first order, and a full step may pass a pole or an edge.
    const Expression old = oriented(hole, best_[hole]);
    for (const double share : kStepShares) {
        Filling filling = best_;
        const Expression blend = share * found + (1.0 - share) * old;
        filling[hole] = oriented(
            hole,
            share == 1.0 ? found : simplify(blend, hole_language_, Purpose::Fitting).expression);
        if (!hole_language_.allows_but_for_size(filling[hole])) {
            return;
        }
        const Tree tree = attempt(std::move(filling), context);
        offer(tree);
        if (tree.estimate < kInfinity && tree.safe) {
            return;
        }
    }
}

std::vector<Tree> TemplateSearch::polished_trees(const Context& own) {
    Tree tree = assembled(best_);
    judge(tree, own);
    tree = refined<TreeCandidate>(
        with_round_constants(without_spare_constants(std::move(tree), own), own), own);
    Filling filling = best_;
    take_constants(tree.expression, filling);
    for (Index hole = 0; hole < length(subsearches_); ++hole) {
        Expression printed = simplify(filling[hole], hole_language_, Purpose::Printing).expression;
        if (hole_language_.allows(printed) && printed.size() <= filling[hole].size()) {
            filling[hole] = std::move(printed);
        }
    }
    if (Expression printed = assembled(filling).expression; own.allows({printed}, tree.safe)) {
        tree.expression = std::move(printed);
    }
    tree.score = std::min(tree.score, front().chosen().merit.score) - kTieBreak;
    std::vector<Tree> all = individuals();
    all.insert(all.begin(), std::move(tree));
    for (Tree& each : all) {
        make_amplitudes_positive(each.expression, problem().data().box);
    }
    return all;
}

void TemplateSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.inputs = rows_.cols();
    for (const std::vector<Expression>& arguments : form_.arguments) {
        archive.inputs = std::max(archive.inputs, length(arguments));
    }
    archive(best_, best_score_, subsearches_);
    archive.inputs = problem().data().inputs.cols();
    if (!archive.loading()) {
        return;
    }
    const auto is_same_but_for_value = [](const Node& a, const Node& b) {
        return a.op == b.op && a.input == b.input;
    };
    archive.require(best_.size() == subsearches_.size() + 1);
    const std::vector<Node>& outer = best_.back().nodes;
    archive.require(std::equal(outer.begin(), outer.end(), form_.outer.nodes.begin(),
                               form_.outer.nodes.end(), is_same_but_for_value));
    for (Index hole = 0; hole < length(subsearches_); ++hole) {
        archive.require(best_[hole].input_count() <= length(form_.arguments[hole]));
    }
    for (const auto& entry : front().entries()) {
        archive.require(filling_of(entry.model.expression).has_value());
    }
}

}  // namespace cfr
