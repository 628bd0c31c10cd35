#include "fraction/fraction.hpp"

namespace cfr {
namespace {

template <class Table>
void splice_rows(Table& table, Index first, Index removed, Index added) {
    const Index below = table.rows() - first - removed;
    Table spliced = Table::Zero(first + added + below, table.cols());
    spliced.topRows(first) = table.topRows(first);
    spliced.bottomRows(below) = table.bottomRows(below);
    table.swap(spliced);
}

}  // namespace

double Form::rounded(Index row, double value) const {
    const double size = unit_of(row);
    switch (rounding) {
        case Rounding::Floor:
            return std::floor(value * size) / size;
        case Rounding::Round:
            return std::round(value * size) / size;
        case Rounding::Ceiling:
            return std::ceil(value * size) / size;
        case Rounding::Off:
            break;
    }
    return value;
}

Fraction::Fraction(Index depth, Index inputs, const Form& form)
    : coefficients(Matrix::Zero((2 * depth + 1) * form.rows_per_term(), inputs + 1)),
      active(Mask::Zero(coefficients.rows(), coefficients.cols())),
      form(form) {}

std::vector<Slot> Fraction::active_slots() const {
    std::vector<Slot> slots;
    slots.reserve(active.count());
    for (Index row = 0; row < rows(); ++row) {
        for (Index column = 0; column <= inputs(); ++column) {
            if (active(row, column)) {
                slots.push_back({row, column});
            }
        }
    }
    return slots;
}

void Fraction::add_row(Index to, Index from, double factor) {
    coefficients.row(to) += factor * coefficients.row(from);
    active.row(to) = active.row(to) || active.row(from);
}

void Fraction::insert_rows(Index first, Index count) {
    splice_rows(coefficients, first, 0, count);
    splice_rows(active, first, 0, count);
}

void Fraction::remove_rows(Index first, Index count) {
    splice_rows(coefficients, first, count, 0);
    splice_rows(active, first, count, 0);
}

void Fraction::set_depth(Index wanted) {
    if (wanted < depth()) {
        remove_rows(h(wanted), rows() - h(wanted));
    }
    while (depth() < wanted) {
        insert_rows(rows(), 2 * form.rows_per_term());
        set(g(depth()), constant(), 1.0);
    }
}

void Fraction::rescale_level(Index level, double factor) {
    coefficients.row(h(level - 1)) *= factor;
    coefficients.row(g(level)) *= factor;
    if (level < depth()) {
        coefficients.row(h(level)) *= factor;
    }
}

void Fraction::dissolve_level(Index level) {
    const double head = coefficients(g(level), constant());
    const double ratio = coefficients(h(level), constant()) / head;
    add_row(g(level - 1), h(level - 1), 1.0 / head);
    coefficients.row(h(level - 1)) *= -ratio / head;
    coefficients(g(level + 1), constant()) += ratio;
    remove_rows(g(level), 2 * form.rows_per_term());
}

Index Fraction::effective_depth() const {
    Index level = 0;
    while (level < depth() && (coefficients.row(h(level)).array() != 0.0).any()) {
        ++level;
    }
    return level;
}

Fraction to_raw_units(Fraction fraction, const Scaling& scaling) {
    const Index constant = fraction.constant();
    for (Index row = 0; row < fraction.rows(); ++row) {
        for (Index column = 0; column < constant; ++column) {
            double& slope = fraction.coefficients(row, column);
            slope /= scaling.scale[column];
            fraction.coefficients(row, constant) -= slope * scaling.centre[column];
        }
    }
    fraction.coefficients.row(0) *= scaling.target_scale;
    fraction.coefficients(0, constant) += scaling.target_centre;
    if (fraction.depth() > 0) {
        fraction.coefficients.row(fraction.h(0)) *= scaling.target_scale;
    }
    fraction.form.unit /= scaling.target_scale;
    fraction.active = fraction.active || fraction.coefficients.array() != 0.0;
    return fraction;
}

Fraction to_search_units(Fraction fraction, const Scaling& scaling) {
    const Scaling reverse{-scaling.centre / scaling.scale, scaling.scale.inverse(),
                          -scaling.target_centre / scaling.target_scale,
                          1.0 / scaling.target_scale};
    return to_raw_units(std::move(fraction), reverse);
}

}  // namespace cfr
