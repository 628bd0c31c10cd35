#include "search/noise.hpp"

#include "core/parallel.hpp"
#include "search/mixture.hpp"
#include "search/tuning.hpp"

namespace cfr {
namespace {

bool has_one_sign(const Data& data) {
    return (data.observed.target >= 0.0).all() || (data.observed.target <= 0.0).all();
}

/// Grades, and amounts that are often just 0, have no density. Any noise that is narrow at the
/// common values would seem to fit them wonderfully.
bool has_many_ties(const Data& data, const RowList& rows) {
    Array values = data.observed.target(rows);
    std::sort(values.begin(), values.end());
    const Index run = std::max<Index>(kLeastTies, std::lround(kTiedShare * real(values.size())));
    return run < values.size() &&
           (values.head(values.size() - run) == values.tail(values.size() - run)).any();
}

/// The kinds that the objective and the target's signs leave open.
std::vector<Noise> kinds_of_noise(const Problem& open, const RowList& rows) {
    const Observations& observed = open.data().observed;
    std::vector<Noise> kinds;
    std::vector<double> sizes;
    for (const Index row : rows) {
        if (observed.target[row] != 0.0) {
            sizes.push_back(std::abs(observed.target[row]));
        }
    }
    const bool is_relative = open.objective.open == OpenNoise::Relative;
    const bool may_grow = open.objective.open != OpenNoise::Outliers && observed.dy.size() == 0 &&
                          !sizes.empty() && (is_relative || !has_many_ties(open.data(), rows));
    if (!is_relative || !may_grow) {
        kinds.emplace_back();
    }
    if (!may_grow) {
        return kinds;
    }
    const ArrayView size(sizes.data(), length(sizes));
    const double least = observed.target.abs().minCoeff();
    const bool has_no_zero = least > kTiny / kPureFloor;
    if (has_no_zero) {
        kinds.push_back({NoiseFamily::Relative, kPureFloor * least});
    }
    if (!is_relative && has_one_sign(open.data())) {
        kinds.push_back({NoiseFamily::Root,
                         has_no_zero ? kPureFloor * least : std::max(size.minCoeff(), kTiny),
                         has_no_zero});
    }
    for (const double share : kFloorQuantiles) {
        if (!(is_relative && has_no_zero && has_one_sign(open.data()))) {
            kinds.push_back({NoiseFamily::Relative, std::max(quantile(size, share), kTiny), false});
        }
    }
    return kinds;
}

/// The fits of some formulas under one kind of noise.
class Trial {
public:
    Trial(const Context& open, const Noise& noise, const RowList& rows, const Refit& refit)
        : mixture(open.problem, noise, rows),
          posed_(open.problem, {noise}),
          problem_(posed_.problem.with(open.problem.prices, {kNoiseRows, 1})),
          context(problem_, open.budget),
          refit_(refit) {
        context.effort.spend(real(length(rows)) * (100.0 + 10.0 * real(open.data().inputs.cols())) +
                             2e4);
    }

    void fit_all_rows(const std::vector<Expression>& formulas) {
        for (const Expression& formula : formulas) {
            fits_.push_back(fitted(formula, {}));
            plain = fits_.back().total < plain.total ? fits_.back() : plain;
        }
        best = plain;
    }

    /// Outliers can bend a fit until they no longer stand out. So fits also start from the rows
    /// that they suit best, and from a few rows at random, as in Rousseeuw's least trimmed squares.
    void look_for_outliers() {
        const Index count = length(mixture.rows);
        for (const NoiseFit& start : fits_) {
            const Index parameters = start.formula.count(Op::Constant);
            if (!(start.total < kInfinity) || count < parameters + kLeastFreeRows + 1 ||
                context.budget.expired()) {
                continue;
            }
            Expression formula = start.formula;
            const bool is_plane =
                degree_in(formula, [](const Node& node) { return node.op == Op::Variable; }) == 1;
            const bool is_cheap = count <= kFewRows && parameters > 1 &&
                                  parameters <= (is_plane ? kFewPlaneParameters : kFewParameters);
            for (int draw = 0; is_cheap && draw < kRandomSubsets; ++draw) {
                Expression other =
                    fitted(start.formula, context.random.sample(count - parameters - 2, count))
                        .formula;
                formula = typical_error(other) < typical_error(formula) ? other : formula;
            }
            for (int round = 0; round < 2; ++round) {
                formula = fitted(formula, worst_rows(formula)).formula;
            }
            RowList outliers;
            for (int round = 0; round < 3; ++round) {
                const RowList next = mixture.outliers(mixture.residuals(formula), parameters);
                if (next.empty() || next == outliers) {
                    break;
                }
                const NoiseFit fit = fitted(formula, outliers = next);
                best = fit.total < best.total ? fit : best;
                formula = fit.formula;
            }
        }
    }

    const Mixture mixture;
    NoiseFit plain;
    NoiseFit best;

private:
    [[nodiscard]] double typical_error(const Expression& formula) const {
        return quantile(mixture.residuals(formula).abs(), 1.0 - kMostOutlierShare);
    }

    [[nodiscard]] RowList worst_rows(const Expression& formula) const {
        const Array sizes = mixture.residuals(formula).abs();
        const double bar = quantile(sizes, 1.0 - kMostOutlierShare);
        RowList worst = row_range(0, sizes.size());
        worst.erase(
            std::remove_if(worst.begin(), worst.end(), [&](Index i) { return sizes[i] <= bar; }),
            worst.end());
        return worst;
    }

    NoiseFit fitted(Expression formula, const RowList& outliers) {
        const Sample rows(problem_.data(), problem_.objective, mixture.without(outliers));
        context.effort.spend(real(rows.count()) * (80.0 + 5.0 * real(problem_.data().inputs.cols() +
                                                                     formula.size())) +
                             1e4);
        const double score = refit_(formula, context.on(rows));
        const double deviance = mixture.deviance(outliers);
        return {{posed_.model.noise, outliers, deviance}, std::move(formula), score + deviance};
    }

    const NoisyProblem posed_;
    const Problem problem_;

public:
    OwnContext context;

private:
    const Refit& refit_;
    std::vector<NoiseFit> fits_;
};

}  // namespace

NoiseFindings find_noise(const std::vector<Expression>& formulas, const Refit& refit,
                         const Noise& current, bool is_last, const Context& context, int threads) {
    const Data& data = context.data();
    // The seed has no say in the rows, so that the offsets of repeated runs can be compared.
    const RowList rows = data.at_most(kNoiseRows);
    const std::vector<Noise> kinds = kinds_of_noise(context.problem, rows);
    std::vector<std::unique_ptr<Trial>> trials(kinds.size());
    parallel_for(length(kinds), threads, [&](Index i) {
        trials[i] = std::make_unique<Trial>(context, kinds[i], rows, refit);
        trials[i]->fit_all_rows(formulas);
    });
    const auto rank = [&](const NoiseFit& fit) {
        const Noise& noise = fit.model.noise;
        return fit.total - (noise.family == current.family && noise.floor == current.floor
                                ? kNoiseInertia
                                : 0.0);
    };
    std::stable_sort(trials.begin(), trials.end(),
                     [&](const auto& a, const auto& b) { return rank(a->plain) < rank(b->plain); });
    const OpenNoise open = context.problem.objective.open;
    const bool may_have_outliers =
        open == OpenNoise::Outliers || (open == OpenNoise::Any && !has_many_ties(data, rows));
    // Outliers can pass for noise that grows, so constant noise always gets its look.
    parallel_for(length(trials), threads, [&](Index i) {
        const Noise& noise = trials[i]->plain.model.noise;
        if (may_have_outliers && (i < 2 || noise.family == NoiseFamily::Constant ||
                                  (noise.family == NoiseFamily::Relative && noise.is_pure))) {
            trials[i]->look_for_outliers();
        }
    });
    NoiseFindings found{trials.front()->best, trials.front()->plain.model};
    for (const auto& trial : trials) {
        found.best = rank(trial->best) < rank(found.best) ? trial->best : found.best;
        context.effort += trial->context.effort;
    }
    const bool is_rough =
        found.best.total - found.best.model.offset > real(length(rows)) * std::log(kRoughVariance);
    const double origin = Mixture(context.problem, {}, rows).deviance({});
    const double more = real(std::min(data.rows(), context.rows.count())) / real(length(rows));
    for (NoiseModel* model : {&found.best.model, &found.without_outliers}) {
        model->offset = more * (model->offset - origin);
    }
    if (length(rows) < data.rows() && may_have_outliers && found.best.total < kInfinity) {
        const Expression& formula = found.best.formula;
        const auto outliers_among = [&](RowList some) {
            const Mixture mixture(context.problem, found.best.model.noise, std::move(some));
            return mixture.outliers(mixture.residuals(formula), formula.count(Op::Constant));
        };
        // Until the last fit, an outlier matters only if it is in the sample.
        const bool can_wait = !is_last && data.rows() > kLongTable &&
                              outliers_among(context.rows.source_rows).empty();
        found.best.model.outliers =
            can_wait ? RowList() : outliers_among(row_range(0, data.rows()));
        // Counted in full, a long table's pass would leave no work for the search.
        context.effort.spend(real(std::min(data.rows(), kLongTable)) *
                             (kOutlierRowWork + real(formula.size())));
    }
    if (!found.best.model.outliers.empty()) {
        found.doubt = found.without_outliers;
    } else if (is_rough && open == OpenNoise::Any &&
               found.best.model.noise.family != NoiseFamily::Constant) {
        found.doubt.emplace();
    }
    return found;
}

Noise for_last_fit(const NoiseFit& fit, const Problem& open) {
    const NoisyProblem posed(open, fit.model);
    const Data& data = posed.problem.data();
    Noise noise = fit.model.noise;
    const Mixture mixture(open, noise, data.at_most(kLongTable));
    const Array residuals = mixture.residuals(fit.formula);
    const double count = real(residuals.size());
    if (noise.family != NoiseFamily::Constant && has_one_sign(data)) {
        const Array weights = data.observed.weights.size() > 0
                                  ? data.observed.weights(mixture.rows).eval()
                                  : Array::Ones(1);
        const double variance = residuals.square().mean() / weights.mean();
        // A shift that is lost in the error of the fit would only cost round constants their place.
        const double typical = noise.family == NoiseFamily::Root
                                   ? 2.0 * std::sqrt(data.observed.target.abs().mean())
                                   : 1.0;
        const double relative = std::sqrt(variance) / typical;
        noise.skew =
            relative * std::sqrt(count) > kLeastSkew && relative < kLargestSkew ? variance : 0.0;
    }
    if (open.inputs.size() == 1 && count >= kRowsForCorrelation) {
        RowList order = row_range(0, residuals.size());
        const auto input = [&](Index i) {
            return data.inputs(mixture.rows[i], open.inputs.front());
        };
        std::stable_sort(order.begin(), order.end(),
                         [&](Index a, Index b) { return input(a) < input(b); });
        const Array sorted = residuals(order);
        const double correlation =
            (sorted.head(sorted.size() - 1) * sorted.tail(sorted.size() - 1)).sum() /
                (sorted.square().sum() + kTiny) -
            2.0 / std::sqrt(count);
        noise.row_worth =
            std::clamp((1.0 - correlation) / (1.0 + correlation), kLeastRowWorth, 1.0);
    }
    return noise;
}

}  // namespace cfr
