#include "fraction/certificate.hpp"

#include "fraction/kernel.hpp"

namespace cfr {
namespace {

constexpr Index kMostBoxes = 20'000;
constexpr Index kMostBoxesIfShaped = 2'000;  // Their bounds are looser and dearer.

class BranchAndBound {
public:
    BranchAndBound(const Fraction& fraction, const Box& box, Index firm_from)
        : fraction_(fraction),
          kernel_(fraction),
          inputs_(kernel_.denominator_inputs()),
          count_(length(inputs_)),
          enclosure_(fraction, inputs_, firm_from),
          probes_(repeat_point(box.middle())),
          open_(2 * count_, kStripRows) {
        kernel_.visit(probes_, 0);
        sign_ = std::copysign(1.0, kernel_.denominator()[0]);
        Vector whole(2 * count_);
        whole << box.middle()(inputs_), box.radius()(inputs_);
        pending_.push_back(std::move(whole));
    }

    Certificate run(Effort& effort) {
        const bool plain = fraction_.form.plain();
        const Index most = plain ? kMostBoxes : kMostBoxesIfShaped;
        Certificate certificate{Verdict::Holds, {}};
        for (Index lanes = take_open(); lanes > 0; lanes = take_open()) {
            if (visited_ > most) {
                certificate.verdict = Verdict::Unknown;
                break;
            }
            if (const Index lane = split(lanes); lane >= 0) {
                certificate = {Verdict::Broken, probes_.row(lane).head(fraction_.inputs())};
                break;
            }
        }
        effort.spend(real(visited_ * fraction_.depth() * (count_ + 20)) * (plain ? 1.2 : 6.0));
        return certificate;
    }

private:
    /// Fills a strip with boxes that the enclosure can't clear, and counts them.
    Index take_open() {
        Index lanes = 0;
        for (; lanes < kStripRows && !pending_.empty(); pending_.pop_back()) {
            const Vector& box = pending_.back();
            ++visited_;
            if (!enclosure_.keeps_sign(box.data(), box.data() + count_, sign_)) {
                open_.col(lanes) = box;
                probes_(lanes++, inputs_) = box.head(count_).transpose();
            }
        }
        return lanes;
    }

    /// Probes each open box at its middle and its downhill corner, and halves it along the input
    /// on which the levels disagree most. Returns the lane of a probe that has lost the sign, or
    /// -1.
    Index split(Index lanes) {
        Eigen::ArrayXXd conflict = Eigen::ArrayXXd::Zero(kStripRows, count_);
        for (int pass = 0; pass < 2; ++pass) {
            kernel_.visit(probes_, 0);
            for (Index lane = 0; lane < lanes; ++lane) {
                if (sign_ * kernel_.denominator()[lane] <= 0.0) {
                    return lane;
                }
            }
            const std::vector<Strip>& slopes = kernel_.denominator_slopes();
            for (Index i = 0; i < count_; ++i) {
                const Strip net = weigh(slopes, i, conflict);
                for (Index lane = 0; lane < lanes; ++lane) {
                    probes_(lane, inputs_[i]) =
                        open_(i, lane) - std::copysign(open_(count_ + i, lane), sign_ * net[lane]);
                }
            }
        }
        for (Index lane = 0; lane < lanes && count_ > 0; ++lane) {
            Index axis = 0;
            (conflict.row(lane).transpose() * open_.col(lane).tail(count_).array()).maxCoeff(&axis);
            const double half = open_(count_ + axis, lane) *= 0.5;
            for (const double side : {-half, half}) {
                pending_.emplace_back(open_.col(lane))[axis] += side;
            }
        }
        return count_ > 0 ? -1 : 0;
    }

    /// The denominator's derivative by input `i`. Adds how much the levels' shares of it cancel.
    Strip weigh(const std::vector<Strip>& slopes, Index i, Eigen::ArrayXXd& conflict) const {
        const Index rows_per_share = fraction_.form.plain() ? 2 : 1;
        Strip net = Strip::Zero();
        Strip gross = Strip::Zero();
        int shares = 0;
        for (Index first = fraction_.g(1); first < fraction_.rows(); first += rows_per_share) {
            const Index last = std::min(first + rows_per_share, fraction_.rows()) - 1;
            const double head = fraction_.coefficients(first, inputs_[i]);
            const double rest = last > first ? fraction_.coefficients(last, inputs_[i]) : 0.0;
            if (head != 0.0 || rest != 0.0) {
                const Strip share = head * slopes[first] + rest * slopes[last];
                net += share;
                gross += share.abs();
                ++shares;
            }
        }
        conflict.col(i) += (gross - 0.5 * net.abs()) * (shares > 1 ? 1.0 : 0.1);
        return net;
    }

    const Fraction& fraction_;
    Kernel kernel_;
    std::vector<Index> inputs_;
    Index count_;
    Enclosure enclosure_;
    Matrix probes_;
    Matrix open_;                  ///< A box a column: its middle, then its radius
    std::vector<Vector> pending_;  ///< The same
    double sign_ = 1.0;
    Index visited_ = 0;
};

/// A rounded tail that reaches 0 stays there for a while, so it must not. Others only pass through.
Index first_firm_level(const Fraction& fraction, Index top_level) {
    return fraction.form.rounding == Rounding::Off ? fraction.depth() + 1 : top_level;
}

}  // namespace

Certificate certify(const Fraction& fraction, const Box& box, Effort& effort) {
    return BranchAndBound(fraction, box, first_firm_level(fraction, 1)).run(effort);
}

Array locate_pole(const Fraction& fraction, Array reference, Array witness) {
    Kernel kernel(fraction);
    const auto denominator = [&](const Array& point) {
        kernel.visit(repeat_point(point), 0);
        return kernel.denominator()[0];
    };
    const double sign = std::copysign(1.0, denominator(reference));
    for (int halving = 0; halving < 60; ++halving) {
        const Array middle = 0.5 * (reference + witness);
        (sign * denominator(middle) > 0.0 ? reference : witness) = middle;
    }
    return witness;
}

std::optional<Range> certified_range(const Fraction& fraction, const Box& box, Range seen) {
    // f never reaches a bound if 1/(bound - 1/(0 + 1/f)), which is 1/(bound - f), has no pole.
    Fraction test = fraction;
    test.set_depth(fraction.effective_depth());
    test.insert_rows(0, 6 * test.form.rows_per_term());
    test.set(test.h(0), test.constant(), 1.0);
    test.set(test.h(1), test.constant(), -1.0);
    test.set(test.h(2), test.constant(), 1.0);
    const double width = seen.high - seen.low + 1e-9 * std::abs(seen.high) + kTiny;
    const auto push_out = [&](double& bound, double direction) {
        for (int doubling = 0; doubling < 24; ++doubling) {
            bound += direction * std::ldexp(width, doubling - 4);
            test.set(test.g(1), test.constant(), bound);
            Effort unused;
            BranchAndBound search(test, box, first_firm_level(test, 4));
            if (search.run(unused).holds()) {
                bound = test.form.rounded(test.g(1), bound);
                return true;
            }
        }
        return false;
    };
    return push_out(seen.low, -1.0) && push_out(seen.high, 1.0) ? std::optional(seen)
                                                                : std::nullopt;
}

}  // namespace cfr
