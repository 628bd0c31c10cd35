#include "methods/portfolio/term_guesses.hpp"

#include "eval/interpreter.hpp"
#include "methods/portfolio/tuning.hpp"
#include "search/mixture.hpp"
#include "search/periodogram.hpp"

namespace cfr {
namespace {

class TermSampler {
public:
    using Guesses = std::vector<Expression>;

    TermSampler(const Tree& sum, Index input, const Context& context)
        : sum_(sum.expression), context_(context), input_(input) {
        TreeFitting fitting(sum, context, Precision::Full);
        const Point point = fitting.squares.at(fitting.start);
        errors_ = (context.loss().response().target - point.prediction).head(places_.size());
        gradient_ = (point.residuals * fitting.squares.row_scales(point)).head(places_.size());
    }

    Guesses of(TermKind kind) {
        if (!(low_ < high_) || !gradient_.allFinite()) {
            return {};
        }
        if (kind == TermKind::Wave) {
            Guesses guesses = waves(Expression::fixed(1.0));
            for (int left = kWaveCarriers; left > 0; --left) {
                if (const Expression amplitude = carrier(1.0); amplitude.count(Op::Variable) > 0) {
                    const Guesses more = waves(amplitude);
                    guesses.insert(guesses.end(), more.begin(), more.end());
                }
            }
            return guesses;
        }
        Guesses guesses(kTermGuesses);
        std::generate(guesses.begin(), guesses.end(), [&] {
            return kind == TermKind::Kink && random_.chance(kClampChance) ? clamped()
                                                                          : plus(term(kind));
        });
        return guesses;
    }

private:
    [[nodiscard]] Expression plus(const Expression& term) const { return sum_ + 0.0 * term; }

    Expression term(TermKind kind) {
        switch (kind) {
            case TermKind::Gaussian:
                return apply(Op::Exp, from_peak(-0.5));
            case TermKind::Lorentzian:
                return reciprocal(from_peak(1.0) + Expression::fixed(1.0));
            case TermKind::Exponential:
                return decay(kLogEFolds, random_.chance(0.5));
            case TermKind::Step:
                return carrier() * apply(Op::Step, from(some_place()));
            case TermKind::Kink:
                return kink();
            default:
                const double gap = share_of_width(kLogPoleDistance);
                return reciprocal(x_ + -(random_.chance(0.5) ? low_ - gap : high_ + gap));
        }
    }

    /// Plain ones at the periodogram's peaks, and damped ones at the highest.
    Guesses waves(const Expression& amplitude) {
        const Array weighted = gradient_ * evaluate(amplitude, context_.rows.inputs());
        Guesses guesses;
        for (const SpectralPeak& peak : spectral_peaks(places_, weighted, context_)) {
            const Expression wave = amplitude * apply(Op::Sin, peak.frequency * x_ + peak.phase);
            for (Index left = guesses.empty() ? kDampedGuesses : 0; left > 0; --left) {
                guesses.push_back(plus(decay(kLogDamping, true) * wave));
            }
            guesses.push_back(plus(wave));
        }
        return guesses;
    }

    /// A plateau, a hinge, or the lesser or the greater of two inputs.
    Expression kink() {
        const Op op = random_.chance(0.5) ? Op::Min : Op::Max;
        const Index row = random_.below(places_.size());
        const Index other = random_.pick(context_.problem.inputs);
        const double ratio = places_[row] / context_.rows.inputs()(row, other);
        if (other != input_ && std::isnormal(ratio) && random_.chance(kRivalInputChance)) {
            return apply(op, x_, ratio * Expression::variable(other));
        }
        return carrier() * (random_.chance(0.5)
                                ? apply(op, x_, Expression::constant(places_[row]))
                                : apply(Op::Max, from(places_[row]), Expression::fixed(0.0)));
    }

    /// The sum, cut off at the least or the greatest of the target.
    Expression clamped() {
        const Scaling& scaling = context_.data().scaling;
        const auto target = context_.loss().response().target.head(places_.size());
        const bool is_floor = random_.chance(0.5);
        const double level = quantile(target, is_floor ? kClampQuantile : 1.0 - kClampQuantile);
        const double raw = scaling.target_centre + scaling.target_scale * level;
        // A sum that was fitted without the cut is too flat.
        const double stretch = kClampStretch.draw(random_);
        const double pivot = scaling.target_centre + scaling.target_scale * target.mean();
        const bool is_zero = std::abs(raw) < kNearZeroClamp * scaling.target_scale;
        return apply(
            is_floor ? Op::Max : Op::Min, stretch * sum_ + (1.0 - stretch) * pivot,
            is_zero && random_.chance(0.5) ? Expression::fixed(0.0) : Expression::constant(raw));
    }

    /// What a term is multiplied by: often nothing, or else another input.
    Expression carrier(double chance = kCarrierChance) {
        const Index other = random_.pick(context_.problem.inputs);
        if (other == input_ || !random_.chance(chance)) {
            return Expression::fixed(1.0);
        }
        const Expression x = Expression::variable(other);
        return random_.chance(0.5) ? x : x + -context_.data().scaling.centre[other];
    }

    static Expression reciprocal(const Expression& divisor) {
        return apply(Op::Div, Expression::fixed(1.0), divisor);
    }

    /// The distance from a place, to either side.
    Expression from(double place) { return Expression::fixed(random_.sign()) * (x_ + -place); }

    double some_place() { return places_[random_.below(places_.size())]; }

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

    const Expression& sum_;
    const Context& context_;
    Random& random_ = context_.random;
    Index input_;
    Expression x_ = Expression::variable(input_);
    Array places_ = context_.rows.inputs().col(input_);
    double low_ = places_.minCoeff();
    double high_ = places_.maxCoeff();
    Array errors_;
    Array gradient_;  ///< Of the loss, by each row's prediction
};

}  // namespace

std::vector<Expression> extensions_of(const Tree& sum, TermKind kind, Index input,
                                      const Context& context) {
    return TermSampler(sum, input, context).of(kind);
}

}  // namespace cfr
