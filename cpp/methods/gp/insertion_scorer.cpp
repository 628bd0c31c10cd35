#include "methods/gp/insertion_scorer.hpp"

#include "methods/gp/tuning.hpp"
#include "trees/prices.hpp"

namespace cfr {

InsertionScorer::InsertionScorer(const Tree& tree, const Context& context, bool is_greedy)
    : tree_(tree), context_(context), is_greedy_(is_greedy) {
    const Index count = point_.parameters.size();
    const Index rows = point_.prediction.size();
    if (count == 0 || !(point_.sum_of_squares < kInfinity)) {
        return;
    }
    jacobian_.resize(rows, count + 1);
    fitting_.curve.differentiate(point_.parameters, 0, rows, fitting_.squares.row_scales(point_),
                                 jacobian_);
    jacobian_.col(count) = point_.residuals;
    Matrix equations = Matrix::Zero(count + 1, count + 1);
    add_gram(jacobian_, equations);
    context.effort.spend_on_pass(
        real(rows) * (3.0 * fitting_.curve.row_work() + 0.04 * real(count * (count + 8))));
    const double damping = kScorerDamping.clamp(kDampingPerVariance * tree.variance);
    if (!gram_.factor(equations, damping * damping_metric(equations, 0.0))) {
        return;
    }
    own_step_ = gram_.solve(equations.row(count).head(count));
    variance_ = fitting_.squares.variance(point_, count);

    // The derivative by the weight of a centred input is not that by the constant in the tree.
    const Program& program = fitting_.curve.program();
    for (const Program::Operand& operand : program.operands) {
        if (operand.parameter >= 0 && !program.is_centred(operand.column)) {
            sites_.push_back(operand.parameter);
        }
    }
    std::sort(sites_.begin(), sites_.end());
}

void InsertionScorer::consider(const Expression& part) {
    // At the outermost constant a part becomes a term of the whole.
    Random& random = context_.random;
    const Index site = random.chance(kOutermostChance) ? sites_.back() : random.pick(sites_);
    weigh(site, part, values_of(part, context_));
}

void InsertionScorer::consider_term(const Expression& part) {
    weigh(sites_.back(), part, values_of(part, context_));
}

void InsertionScorer::weigh(Index site, const Expression& part,
                            const Eigen::Ref<const Array>& values) {
    const Index count = own_step_.size();
    const Index rows = values.size();
    CFR_CHECK(site < count && rows == jacobian_.rows());
    column_ = jacobian_.col(site).array() * values;
    Vector products(count + 1);
    for (Index i = 0; i <= count; ++i) {
        products(i) = jacobian_.col(i).dot(column_);
    }
    context_.effort.spend(0.06 * real(rows * (count + 4)) + 400.0);
    const Vector overlap = products.head(count);
    const Vector projection = gram_.solve(overlap);
    // The small excess keeps a column that the others span from being divided by rounding errors.
    const double orthogonal = column_.squaredNorm() * (1.0 + 1e-7) - projection.dot(overlap);
    const double slope = products(count) - own_step_.dot(overlap);
    const double price = context_.price_of(complexity_of(part)) +
                         kConstantPrice * real(part.count(Op::Constant)) + kInsertionPrice;
    const double gain = square(slope) / (orthogonal * variance_);
    const double worth =
        is_greedy_ ? gain - price : gain * std::sqrt(context_.random.uniform() / price);
    if (orthogonal > 0.0 && std::isfinite(worth) && worth > best_.worth) {
        best_ = {worth, site, part, slope / orthogonal, -projection * (slope / orthogonal)};
    }
}

void InsertionScorer::consider_inputs(Index count) {
    const TreeTable& table = context_.rows.table();
    const Index rows = table.padded_rows();
    const Index sites = length(sites_);
    Matrix gradients(rows, sites);
    for (Index i = 0; i < sites; ++i) {
        gradients.col(i) =
            jacobian_.col(sites_[i]).array() * point_.residuals / jacobian_.col(sites_[i]).norm();
    }
    Matrix slopes = Matrix::Zero(sites, table.inputs());
    add_products<double>({gradients.data(), rows, sites, rows},
                         {&table.full(0, table.inputs()), rows, table.inputs(), rows}, slopes);
    context_.effort.spend(0.05 * real(rows * sites * (table.inputs() + 8)));

    std::vector<std::tuple<double, Index, Index>> ranked;
    for (const Index input : context_.problem.inputs) {
        for (Index i = 0; i < sites; ++i) {
            const double slope = std::abs(slopes(i, input)) / context_.data().scaling.scale[input];
            const double rank =
                std::isfinite(slope) ? -slope * kSlopeNoise.draw(context_.random) : 0.0;
            ranked.emplace_back(rank, sites_[i], input);
        }
    }
    const auto end = ranked.begin() + std::min(count, length(ranked));
    std::partial_sort(ranked.begin(), end, ranked.end());
    ranked.erase(end, ranked.end());
    for (const auto& [rank, site, input] : ranked) {
        steep_inputs_.push_back(input);
        weigh(site, Expression::variable(input), table.full.col(input).array());
    }
}

Index InsertionScorer::promising_input() {
    const bool steep = !steep_inputs_.empty() && context_.random.chance(0.5);
    return context_.random.pick(steep ? steep_inputs_ : context_.problem.inputs);
}

std::optional<Expression> InsertionScorer::best() const {
    if (best_.part.nodes.empty()) {
        return std::nullopt;
    }
    const Program& program = fitting_.curve.program();
    Expression expression = tree_.expression;
    program.write(point_.parameters + kFirstStep * best_.adaptation, expression);
    const Index node = program.parameter_nodes[best_.site];
    const Expression inserted = kFirstStep * best_.weight * best_.part;
    return expression.replaced(node, inserted + expression.nodes[node].value);
}

}  // namespace cfr
