#include "methods/fraction/mutation.hpp"

#include "methods/fraction/gauge.hpp"

namespace cfr {
namespace {

/// Each change returns false, having done nothing, if the fraction has no room or no level for it.
class FractionMutator {
public:
    FractionMutator(Fraction& fraction, const FractionContext& context)
        : fraction_(fraction), context_(context) {}

    /// Adds a faint level at the bottom.
    bool grow() {
        if (!make_room(1)) {
            return false;
        }
        const Index level = depth() + 1;
        fraction_.set_depth(level);
        add_slope(fraction_.g(level), 1.0);
        faint_numerator(level - 1);
        return true;
    }

    /// Adds two faint levels at the bottom whose denominator, (x - a)² + b², makes a bump.
    bool grow_bump() {
        if (!make_room(2)) {
            return false;
        }
        const Index top = depth();
        const Index input = pick_input();
        const double middle = context_.rows.scaled()(random_.below(context_.rows.count()), input);
        const double width =
            std::exp(kLogBumpWidth.draw(random_)) * context_.space.deviation[input];
        fraction_.set_depth(top + 2);
        faint_numerator(top);
        set_constant(fraction_.h(top + 1), width * width);
        for (const Index level : {top + 1, top + 2}) {
            fraction_.set(fraction_.g(level), input, 1.0);
            set_constant(fraction_.g(level), -middle);
        }
        return true;
    }

    /// One level becomes two with the same value: h/t = h/c - (h/c)/(1 + c/(t - c)).
    bool split_level() {
        if (depth() == 0 || depth() >= most_depth_) {
            return false;
        }
        const Index level = random_.below(depth());
        const double size = std::exp(kLogSplitSize.draw(random_));
        const double c = random_.sign() * size;
        fraction_.add_row(fraction_.g(level), fraction_.h(level), 1.0 / c);
        fraction_.coefficients.row(fraction_.h(level)) /= -c;
        fraction_.coefficients(fraction_.g(level + 1), fraction_.constant()) -= c;
        insert_level(level + 1, c);
        const Index row = random_.chance(0.5) ? fraction_.g(level + 1) : fraction_.h(level + 1);
        fraction_.set(row, pick_input(), 0.0);
        return true;
    }

    /// Undoes a split, at the level whose terms vary least.
    bool merge_levels() {
        Index flattest = 0;
        double least = kInfinity;
        for (Index level = 1; level < depth(); ++level) {
            const auto terms = fraction_.coefficients.middleRows(fraction_.g(level), level_rows());
            const double slopes =
                (terms.leftCols(fraction_.inputs()).norm() + 1e-9) * kMergeNoise.draw(random_);
            const double variation = slopes / std::abs(terms(0, fraction_.constant()));
            flattest = variation < least ? level : flattest;
            least = std::min(least, variation);
        }
        if (flattest > 0) {
            fraction_.dissolve_level(flattest);
        }
        return flattest > 0;
    }

    /// Inserts a level that takes over from those below it.
    bool interpose_level() {
        if (depth() == 0 || most_depth_ < 2 || !make_room(1)) {
            return false;
        }
        const Index level = 1 + random_.below(depth());
        insert_level(level, kInterposedNumerator * random_.sign());
        add_slope(fraction_.g(level), 1.0);
        return true;
    }

    bool remove_level() {
        if (depth() == 0) {
            return false;
        }
        fraction_.remove_rows(fraction_.h(random_.below(depth())), level_rows());
        return true;
    }

    bool regrow() {
        if (depth() == 0) {
            return false;
        }
        fraction_.set_depth(random_.below(depth()));
        return grow();
    }

    bool drop_coefficients() {
        const Slots slots = fraction_.active_slots();
        for (Index left = slots.empty() ? 0 : 1 + random_.below(kMostCleared); left > 0; --left) {
            if (const Slot slot = random_.pick(slots); slot.column != fraction_.constant()) {
                fraction_.clear(slot.row, slot.column);
            }
        }
        return true;
    }

    bool add_coefficients() {
        for (Index left = 1 + random_.below(kMostSlopes); left > 0; --left) {
            add_slope(random_.below(fraction_.rows()), 0.5);
        }
        return true;
    }

    /// Takes an input out of all terms, or offers it to all.
    bool toggle_input() {
        const Index input = pick_input();
        const bool on = random_.chance(0.5);
        fraction_.active.col(input).setConstant(on);
        fraction_.coefficients.col(input) *= on ? 1.0 : 0.0;
        return true;
    }

private:
    [[nodiscard]] Index depth() const { return fraction_.depth(); }
    [[nodiscard]] Index level_rows() const { return 2 * fraction_.form.rows_per_term(); }
    void set_constant(Index row, double value) { fraction_.set(row, fraction_.constant(), value); }

    bool make_room(Index levels) {
        if (levels > most_depth_) {
            return false;
        }
        fraction_.set_depth(std::min(depth(), most_depth_ - levels));
        return true;
    }

    void insert_level(Index level, double numerator) {
        fraction_.insert_rows(fraction_.g(level), level_rows());
        set_constant(fraction_.g(level), 1.0);
        set_constant(fraction_.h(level), numerator);
    }

    void faint_numerator(Index level) {
        const bool no_constant = level == 0 && context_.space.options.origin;
        const Index column = no_constant ? pick_input() : fraction_.constant();
        fraction_.set(fraction_.h(level), column, kFaintNumerator * random_.sign());
    }

    /// Mostly picks one that is in use, the more so the more terms have it.
    Index pick_input() {
        const Index uses = fraction_.active.leftCols(fraction_.inputs()).count();
        if (uses == 0 || !random_.chance(kUsedInputChance)) {
            return random_.pick(context_.problem.inputs);
        }
        Index input = 0;
        for (Index skip = random_.below(uses);
             (skip -= fraction_.active.col(input).count()) >= 0;) {
            ++input;
        }
        return input;
    }

    /// Adds a slope that lowers the row by less than `most` at one side of the box.
    void add_slope(Index row, double most) {
        const Domain& domain = context_.space.domain;
        const Index input = pick_input();
        const double side = random_.chance(0.5) ? domain.box.low[input] : domain.box.high[input];
        const double way = domain.reference[input] - side;
        const double slope = way == 0.0 ? 0.0 : most * kSlopeShare.draw(random_) / way;
        fraction_.set(row, input, fraction_.coefficients(row, input) + slope);
        if (!fraction_.form.is_exponent(row)) {
            fraction_.coefficients(row, fraction_.constant()) -= slope * domain.reference[input];
        }
    }

    Fraction& fraction_;
    const FractionContext& context_;
    Random& random_ = context_.random;
    Index most_depth_ = context_.space.options.depth;
};

}  // namespace

void mutate(Fraction& fraction, const FractionContext& context) {
    normalise(fraction, context.space);
    FractionMutator mutator(fraction, context);
    while (!(mutator.*context.random.pick_weighted(kMutations<FractionMutator>).move)()) {
    }
}

Fraction cross(const Fraction& upper, Fraction lower, Random& random) {
    CFR_CHECK(upper.inputs() == lower.inputs() && upper.form.base == lower.form.base);
    const Index level = random.below(std::min(upper.depth(), lower.depth()) + 1);
    const Index rows = upper.h(level);
    lower.coefficients.topRows(rows) = upper.coefficients.topRows(rows);
    lower.active.topRows(rows) = upper.active.topRows(rows);
    return lower;
}

}  // namespace cfr
