#include "methods/portfolio/like_terms.hpp"

#include "methods/portfolio/periodogram.hpp"
#include "methods/portfolio/tuning.hpp"
#include "trees/pruning.hpp"

namespace cfr {
namespace {

/// Each kind of term comes as several guesses, and without its weight.
class TermSampler {
public:
    using Guesses = std::vector<Expression>;

    TermSampler(const Tree& sum, const Context& context) : context_(context) {
        TreeFitting fitting(sum, context, Precision::Full);
        const Point point = fitting.squares.at(fitting.start);
        errors_ = (context.loss().response().target - point.prediction).head(places_.size());
        gradient_ = (point.residuals * fitting.squares.row_scales(point)).head(places_.size());
    }

    Guesses gaussians() {
        return drawn([&] { return apply(Op::Exp, from_peak(-0.5)); });
    }

    Guesses lorentzians() {
        return drawn([&] { return reciprocal(from_peak(1.0) + Expression::fixed(1.0)); });
    }

    Guesses exponentials() {
        return drawn([&] { return decay(kLogEFolds, random_.chance(0.5)); });
    }

    Guesses poles() {
        return drawn([&] {
            const double gap = share_of_width(kLogPoleDistance);
            return reciprocal(x_ + -(random_.chance(0.5) ? low_ - gap : high_ + gap));
        });
    }

    Guesses waves() {
        Guesses guesses;
        for (const SpectralPeak& peak : spectral_peaks(places_, gradient_, context_)) {
            guesses.push_back(apply(Op::Sin, peak.frequency * x_ + peak.phase));
        }
        return guesses;
    }

    Guesses damped_waves() {
        const Guesses plain = waves();
        return plain.empty() ? plain
                             : drawn([&] { return decay(kLogDamping, true) * plain.front(); });
    }

private:
    template <class Draw>
    static Guesses drawn(const Draw& draw) {
        Guesses guesses(kTermGuesses);
        std::generate(guesses.begin(), guesses.end(), draw);
        return guesses;
    }

    static Expression reciprocal(const Expression& divisor) {
        return apply(Op::Div, Expression::fixed(1.0), divisor);
    }

    double share_of_width(const Bounds& logarithms) {
        return (high_ - low_) * std::exp(logarithms.draw(random_));
    }

    /// The squared distance, in some width, from a row with a large error.
    Expression from_peak(double factor) {
        Index row = random_.below(places_.size());
        for (Index left = std::lround(std::exp(kLogTournament.draw(random_))); left > 0; --left) {
            const Index other = random_.below(places_.size());
            row = std::abs(errors_[other]) > std::abs(errors_[row]) ? other : row;
        }
        const double width = share_of_width(kLogPeakWidth);
        return factor / square(width) * apply(Op::Square, x_ + -places_[row]);
    }

    /// It is 1 at one end of the rows, so that no offset of the input makes it overflow.
    Expression decay(const Bounds& log_e_folds, bool from_low) {
        const double rate = std::exp(log_e_folds.draw(random_)) / (high_ - low_);
        return apply(Op::Exp, (from_low ? -rate : rate) *
                                  (x_ + Expression::fixed(from_low ? -low_ : -high_)));
    }

    const Context& context_;
    Random& random_ = context_.random;
    Index input_ = context_.problem.inputs.front();
    Expression x_ = Expression::variable(input_);
    Array places_ = context_.rows.inputs().col(input_);
    double low_ = places_.minCoeff();
    double high_ = places_.maxCoeff();
    Array errors_;
    Array gradient_;  ///< Of the loss, by each row's prediction
};

using TermKind = TermSampler::Guesses (TermSampler::*)();

constexpr std::array<TermKind, 6> kTermKinds{
    &TermSampler::gaussians, &TermSampler::lorentzians, &TermSampler::exponentials,
    &TermSampler::poles,     &TermSampler::waves,       &TermSampler::damped_waves};

/// Its coefficients are yet to be fitted.
Expression polynomial(int degree, const Problem& problem) {
    const Index input = problem.inputs.front();
    const Expression x = Expression::variable(input);
    const Expression centred = x + Expression::fixed(-problem.data().scaling.centre[input]);
    Expression sum = Expression::constant(0.0);
    for (int power = 1; power <= degree; ++power) {
        sum = std::move(sum) +
              0.0 * (power == 1 ? x : apply(Op::Pow, centred, Expression::fixed(power)));
    }
    return sum;
}

/// The sum with the best guess at one more term, fitted. It has no estimate if none was allowed.
Tree with_one_more(const Tree& sum, TermKind kind, const Context& context) {
    Tree best;
    for (const Expression& term : (TermSampler(sum, context).*kind)()) {
        Tree trial(sum.expression + 0.0 * term);
        if (context.language().allows(trial.expression) && !context.budget.expired()) {
            fit(trial, kNoFit, context, Precision::Projected);
        }
        if (trial.estimate < best.estimate) {
            best = std::move(trial);
        }
    }
    if (best.estimate < kInfinity) {
        fit(best, kLongFit, context, Precision::Projected);
    }
    return best;
}

/// It goes on past one term that doesn't pay, since the next may make up for it.
std::vector<Tree> growing_sums(const Expression& trend, TermKind kind, const Context& context) {
    std::vector<Tree> sums;
    Tree sum(trend);
    fit(sum, kNoFit, context, Precision::Projected);
    double lowest = sum.estimate;
    for (int terms = 0, idle = 0; terms < kMostLikeTerms && idle < 2 && sum.estimate < kInfinity;
         ++terms) {
        sum = with_one_more(sum, kind, context);
        idle = sum.estimate < lowest ? 0 : idle + 1;
        if (idle == 0) {
            lowest = sum.estimate;
            sums.push_back(fitted_and_judged(sum.expression, context).value_or(Tree()));
        }
    }
    return sums;
}

}  // namespace

double LikeTermSearch::share_done() const {
    return real(steps_) / (kLikeTermPasses * real(length(kTrendDegrees)));
}

void LikeTermSearch::explore(const Budget& budget) {
    const std::optional<int> degree = kTrendDegrees[steps_++ % length(kTrendDegrees)];
    const Expression trend =
        degree ? polynomial(*degree, problem()) : front().chosen().model.expression;
    std::vector<std::vector<Tree>> found(kTermKinds.size());
    share_out(length(found), budget, [&](Index i, const Context& context) {
        found[i] = growing_sums(trend, kTermKinds[i], context);
    });
    std::for_each(found.begin(), found.end(), [&](const auto& sums) { offer_all(sums); });
}

void LikeTermSearch::persist(Archive& archive) {
    TreeSearch::persist(archive);
    archive.within(steps_, 0, Index{1'000'000'000});
}

}  // namespace cfr
