#include "trees/noise_search.hpp"

#include "search/tuning.hpp"
#include "trees/pruning.hpp"

namespace cfr {
namespace {

double refit(Expression& formula, const Context& context) {
    Tree tree(formula);
    Tree projected = tree;
    fit(tree, kUsualFit, context);
    // Under other noise a fit may be so far off that its outer weights had better be solved for.
    fit(projected, kGlanceFit, context, Precision::Projected);
    if (projected.estimate < tree.estimate) {
        tree = std::move(projected);
    }
    fit(tree, kUsualFit, context);
    const Rigour rigour = formula.size() > kLargestContender ? Rigour::Thorough : Rigour::Search;
    judge(tree, context, rigour);
    // A closer fit can score far worse, as when it turns a steep tanh into a step.
    Tree unfitted(formula);
    fit(unfitted, kNoFit, context, Precision::Plain);
    if (unfitted.estimate < tree.score) {
        judge(unfitted, context, rigour);
        tree = std::min(tree, unfitted, scores_better);
    }
    formula = tree.expression;
    return tree.score;
}

/// Before any search, the noise is judged by a constant, a plane and a product of powers.
std::vector<Model> first_models(const Problem& problem) {
    const Data& data = problem.data();
    const double typical = data.observed.target[data.rows() / 2];
    Expression plane = Expression::constant(data.scaling.target_centre);
    Expression product = Expression::constant(typical == 0.0 ? data.scaling.target_scale : typical);
    for (const Index i : problem.inputs) {
        const Expression input = Expression::variable(i);
        plane = plane + 0.0 * input;
        const Expression relative =
            Expression::fixed(1.0 / data.inputs(data.rows() / 2, i)) * input;
        product = data.box.low[i] > 0.0 || data.box.high[i] < 0.0
                      ? product * apply(Op::Pow, relative, Expression::constant(0.0))
                      : product;
    }
    std::vector<Model> models{{Expression::constant(data.scaling.target_centre)}};
    if (length(problem.inputs) <= std::min(kMostFirstInputs, data.rows() / 3)) {
        models.insert(models.end(), {{plane}, {product}});
    }
    return models;
}

/// The choice, the smallest model that isn't constant, and a few of the sizes between.
void add_telling_formulas(const std::vector<Model>& models, std::vector<Expression>& formulas) {
    formulas.push_back(models.front().formula);
    std::vector<const Expression*> smaller;
    for (std::size_t i = 1;
         i < models.size() && models[i].formula.size() < models.front().formula.size(); ++i) {
        smaller.push_back(&models[i].formula);
    }
    for (Index i = 0, count = std::min(length(smaller), kSmallerFormulas); i < count; ++i) {
        formulas.push_back(*smaller[(i + 1) * length(smaller) / count - 1 -
                                    (length(smaller) > 2 * count ? 1 : 0)]);
    }
}

}  // namespace

NoiseSearch::Arm::Arm(const NoiseSearch& owner, NoiseModel model, std::vector<Model> seeds)
    : posed(owner.open_, std::move(model)) {
    SearchOptions options = owner.options_;
    options.seeds = std::move(seeds);
    search = owner.maker_(posed.problem, options);
}

NoiseSearch::NoiseSearch(const Problem& open, SearchOptions options, Maker maker)
    : open_(open), options_(std::move(options)), maker_(std::move(maker)) {}

void NoiseSearch::advance(Arm& arm, const Budget& budget) {
    arm.search->step(budget);

    const Effort total = arm.search->status().effort;
    const Effort spent = total - std::exchange(arm.counted, total);
    effort_ += spent;
    arm.search->work_elsewhere = effort_.work - total.work;
    sceptic_credit_ += &arm == sceptic_.get() ? -spent.work - 1e5
                       : sceptic_             ? kScepticShare * spent.work
                                              : 0.0;
}

NoiseFindings NoiseSearch::examine(std::vector<Model>& pool, bool is_last, const Budget& budget) {
    std::vector<Expression> formulas;
    for (const Arm* arm : {leader_.get(), sceptic_.get()}) {
        if (arm != nullptr) {
            const std::vector<Model> models = arm->search->models();
            add_telling_formulas(models, formulas);
            pool.insert(pool.end(), models.begin(), models.end());
        }
    }
    for (const Model& model : leader_ ? std::vector<Model>() : first_models(open_)) {
        formulas.push_back(model.formula);
    }
    // A few odd rows can hide a close plane from the search.
    if (const std::vector<Model> first = first_models(open_);
        leader_ && first.size() > 1 && open_.inputs.size() > 1 && open_.data().rows() <= kFewRows &&
        length(open_.inputs) < kFewPlaneParameters) {
        formulas.push_back(first[1].formula);
    }
    if (!leader_) {
        formulas.insert(formulas.end(), options_.start.begin(), options_.start.end());
    }
    // The formulas are only compared here, so they needn't be in the search's language.
    const Problem problem = open_.with(Language()).with(kTreeEvidencePrices, kTreeSampling);
    const OwnContext context(problem, budget);
    NoiseFindings found =
        find_noise(formulas, refit, leader_ ? leader_->posed.model.noise : Noise(), is_last,
                   context, options_.threads);
    effort_ += context.effort;
    look_work_ = context.effort.work;
    next_look_ = std::max({kFirstNoiseLook, kNoiseLookGrowth * effort_.work,
                           effort_.work + context.effort.work / kNoiseLookShare});
    if (leader_ && found.best.total < kInfinity) {
        pool.push_back({found.best.formula});
    }
    return found;
}

void NoiseSearch::reconsider(const Budget& budget) {
    std::vector<Model> pool;
    NoiseFindings found = examine(pool, false, budget);
    if (!leader_) {  // Such crude models can't tell an outlier from a feature.
        leader_ = std::make_unique<Arm>(*this, found.without_outliers, pool);
        return;
    }
    if (budget.expired() || !(found.best.total < kInfinity)) {
        return;
    }
    std::array<std::unique_ptr<Arm>, 2> old{std::move(leader_), std::move(sceptic_)};
    const auto arm_for = [&](const NoiseModel& model) {
        for (std::unique_ptr<Arm>& arm : old) {
            if (arm && arm->posed.model.is_like(model)) {
                return std::move(arm);
            }
        }
        auto arm = std::make_unique<Arm>(*this, model, pool);
        advance(*arm, budget);
        return arm;
    };
    leader_ = arm_for(found.best.model);
    if (found.doubt) {
        sceptic_ = arm_for(*found.doubt);
    }
    sceptic_credit_ = 0.0;
}

void NoiseSearch::step(const Budget& budget) {
    if (!leader_) {
        reconsider(budget);
    }
    advance(sceptic_ && sceptic_credit_ > 0.0 ? *sceptic_ : *leader_, budget);
    const Status own = leader_->search->status();
    const bool has_ended = own.exact || own.done >= 1.0;
    if ((has_ended || effort_.work >= next_look_) && !budget.expired()) {
        const Arm* before = leader_.get();
        reconsider(budget);
        endings_ += has_ended ? 1 : 0;
        is_confirmed_ = has_ended && (leader_.get() == before || endings_ >= kMostEndings);
    }
}

void NoiseSearch::finish(const Budget& budget) {
    std::vector<Model> pool;
    if (!budget.expired() && !status().exact) {
        const NoiseFindings found = examine(pool, true, budget);
        if (found.best.total < kInfinity && !budget.expired()) {
            NoiseModel model = found.best.model;
            model.noise =
                leader_->search->status().exact ? model.noise : for_last_fit(found.best, open_);
            if (!model.is_like(leader_->posed.model)) {
                last_ = std::make_unique<Arm>(*this, model, pool);
                advance(*last_, budget);
                last_ =
                    budget.expired() ? nullptr : std::move(last_);  // Its seeds may be unfitted.
            }
        }
    }
    Arm& arm = last_ ? *last_ : *leader_;
    arm.search->work_elsewhere = effort_.work - arm.counted.work;
    arm.search->finish(budget);
    outcome_ = arm.search->outcome();
    outcome_.front.shift_scores(arm.posed.model.offset);
    for (auto& rival : outcome_.rivals) {
        rival.merit.score += arm.posed.model.offset;
    }
}

double NoiseSearch::finishing_work() const {
    const Index uncounted_rows = std::max<Index>(open_.data().rows() - kLongTable, 0);
    const double last_look = look_work_ + kOutlierRowWork * real(uncounted_rows);
    return leader_ ? leader_->search->finishing_work() + 3.0 * last_look + kLastArmWork : 0.0;
}

Status NoiseSearch::status() const {
    if (!leader_) {
        return {effort_};
    }
    const Arm& arm = last_ ? *last_ : *leader_;
    Status status = arm.search->status();
    status.effort = effort_;
    status.score += arm.posed.model.offset;
    status.exact = status.exact && is_confirmed_;
    status.done = is_confirmed_ ? status.done : std::min(status.done, 0.999);
    return status;
}

void NoiseSearch::persist(std::unique_ptr<Arm>& arm, Archive& archive) {
    std::optional<NoiseModel> model = arm ? std::optional(arm->posed.model) : std::nullopt;
    archive(model);
    if (model && archive.loading()) {
        const RowList& rows = model->outliers;
        const Data& data = open_.data();
        archive.require(
            std::adjacent_find(rows.begin(), rows.end(), std::greater_equal<>()) == rows.end() &&
            2 * length(rows) < data.rows() && (rows.empty() || rows.back() < data.rows()));
        arm = std::make_unique<Arm>(*this, *model, std::vector<Model>());
    }
    if (arm) {
        arm->search->persist(archive);
        arm->counted = arm->search->status().effort;
        archive.require(arm->search->status().size > 0);
    }
}

void NoiseSearch::persist(Archive& archive) {
    archive(effort_, next_look_, look_work_, endings_, is_confirmed_);
    archive.within(sceptic_credit_, -1e13, 1e13);
    persist(leader_, archive);
    archive.require(leader_ != nullptr);
    persist(sceptic_, archive);
}

}  // namespace cfr
