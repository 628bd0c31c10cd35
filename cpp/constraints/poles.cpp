#include "constraints/poles.hpp"

#include "expression/interval.hpp"
#include "fraction/certificate.hpp"
#include "fraction/reading.hpp"

namespace cfr {
namespace {

constexpr std::array<Index, 4> kBoxesByRigour{8, 32, 1'000, 5'000};
constexpr Index kMostVisitedNodes = 20'000'000;  // A proof for a vast formula stops after these.

Certificate by_intervals(const Expression& formula, const Box& box, Rigour rigour, Effort& effort) {
    const Index affordable = 1 + kMostVisitedNodes / (formula.size() + box.low.size());
    const Index boxes = std::min(kBoxesByRigour[static_cast<int>(rigour)], affordable);
    Certificate certificate = certify(formula, box, boxes);
    effort.spend(real(formula.size()) * (certificate.holds() ? 60.0 : 30.0 * real(boxes)));
    return certificate;
}

/// The proof runs on a box of radius 1 and on levels of size 1, where nothing overflows.
Certificate as_fraction(const Fraction& raw, const Box& box, Rigour rigour, Effort& effort) {
    const Scaling scaling{box.middle(), (box.radius() > 0.0).select(box.radius(), 1.0)};
    Fraction fraction = to_search_units(raw, scaling);
    fraction.set_depth(fraction.effective_depth());
    const bool is_rounded = fraction.form.rounding != Rounding::Off;
    for (Index level = 1; level <= fraction.depth() && !is_rounded; ++level) {
        const double size = fraction.coefficients.row(fraction.g(level)).cwiseAbs().maxCoeff();
        fraction.rescale_level(level,
                               std::isnormal(size) ? std::ldexp(1.0, -std::ilogb(size)) : 1.0);
    }
    Certificate certificate = certify(fraction, scaling.apply(box), effort);
    if (certificate.verdict != Verdict::Broken) {
        return certificate;
    }
    if (rigour == Rigour::Final && is_rounded) {
        return {};  // A rounded denominator can jump over 0.
    }
    Array& point = certificate.witness;
    point = scaling.centre +
            scaling.scale * (rigour == Rigour::Final
                                 ? locate_pole(fraction, Array::Zero(point.size()), point)
                                 : point);
    return certificate;
}

}  // namespace

Certificate find_poles(const Model& model, const Box& box, Rigour rigour, Effort& effort) {
    if (model.fraction) {
        return as_fraction(*model.fraction, box, rigour, effort);
    }
    Certificate quick = by_intervals(model.formula, box, std::min(rigour, Rigour::Search), effort);
    if (quick.holds() || rigour <= Rigour::Search) {
        return quick;
    }
    const std::optional<Fraction> fraction = to_fraction(model.formula, box.low.size());
    Certificate own = fraction ? as_fraction(*fraction, box, rigour, effort) : Certificate{};
    return own.verdict != Verdict::Unknown ? own : by_intervals(model.formula, box, rigour, effort);
}

}  // namespace cfr
