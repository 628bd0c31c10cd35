#pragma once

// A continued fraction is held as a matrix of coefficients.

#include <cstdint>

#include "core/data.hpp"

namespace cfr {

using Mask = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic>;

enum class Rounding : std::uint8_t { Off, Floor, Round, Ceiling };

/// How rows of coefficients make the terms of a fraction.
struct Form {
    double base = 0.0;  ///< If not 0, a term is a(x)·base^e(x) and has two rows: a, then e
    Rounding rounding = Rounding::Off;
    double unit = 1.0;  ///< Rounding is in raw units: this is the raw size of a unit of g0 and h0

    [[nodiscard]] bool logarithmic() const { return base != 0.0; }
    [[nodiscard]] Index rows_per_term() const { return logarithmic() ? 2 : 1; }

    /// The raw size of a unit of a row's linear function.
    [[nodiscard]] double unit_of(Index row) const {
        return row == 0 || row == rows_per_term() ? unit : 1.0;
    }
    [[nodiscard]] bool is_exponent(Index row) const { return logarithmic() && row % 2 == 1; }

    /// A row's linear function after rounding.
    [[nodiscard]] double rounded(Index row, double value) const;

    /// Whether each term is its linear function, so that the denominator is a polynomial.
    [[nodiscard]] bool plain() const { return !logarithmic() && rounding == Rounding::Off; }

    void persist(Archive& archive) {
        archive(base, unit);
        archive.within(rounding, Rounding::Off, Rounding::Ceiling);
    }
};

/// A place in the coefficient matrix.
struct Slot {
    Index row;
    Index column;
};

/// g0 + h0/(g1 + h1/(g2 + ...)), with terms in the order g0, h0, g1, ... Each row of the matrix is
/// a linear function of the inputs, its constant last. An inactive coefficient is 0.
struct Fraction {
    Fraction() = default;
    Fraction(Index depth, Index inputs, const Form& form = {});

    Matrix coefficients;
    Mask active;
    Form form;

    [[nodiscard]] Index rows() const { return coefficients.rows(); }
    [[nodiscard]] Index terms() const { return rows() / form.rows_per_term(); }
    [[nodiscard]] Index depth() const { return terms() / 2; }
    [[nodiscard]] Index inputs() const { return coefficients.cols() - 1; }
    [[nodiscard]] Index constant() const { return inputs(); }
    [[nodiscard]] Index g(Index level) const { return 2 * level * form.rows_per_term(); }
    [[nodiscard]] Index h(Index level) const { return (2 * level + 1) * form.rows_per_term(); }

    [[nodiscard]] bool varies(Index row) const { return active.row(row).head(inputs()).any(); }
    [[nodiscard]] Index inputs_used() const {
        return active.leftCols(inputs()).colwise().any().count();
    }

    [[nodiscard]] std::vector<Slot> active_slots() const;

    void set(Index row, Index column, double value) {
        coefficients(row, column) = value;
        active(row, column) = true;
    }
    void clear(Index row, Index column) {
        coefficients(row, column) = 0.0;
        active(row, column) = false;
    }

    /// Adds `factor` times one row to another.
    void add_row(Index to, Index from, double factor);

    /// Inserts empty rows, or removes rows, at `first`.
    void insert_rows(Index first, Index count);
    void remove_rows(Index first, Index count);

    /// Cuts off the levels below `depth`, or adds levels 0/1, which leave the value as it is.
    void set_depth(Index depth);

    /// Multiplies the tail of a level from 1 by `factor`, and the numerator above it to match.
    void rescale_level(Index level, double factor);

    /// Joins a level to its neighbours. If its g and h are constants, the value stays the same:
    /// a/(g + h/t) = a/g - (a·h/g²)/(t + h/g).
    void dissolve_level(Index level);

    /// The depth above the first numerator that is 0.
    [[nodiscard]] Index effective_depth() const;

    void persist(Archive& archive) {
        archive(coefficients, active, form);
        archive.require(inputs() == archive.inputs && rows() == g(depth()) + form.rows_per_term() &&
                        active.rows() == rows() && active.cols() == coefficients.cols());
    }
};

/// The same function of raw inputs, in the raw target's units.
Fraction to_raw_units(Fraction fraction, const Scaling& scaling);

/// The reverse of `to_raw_units`.
Fraction to_search_units(Fraction fraction, const Scaling& scaling);

}  // namespace cfr
