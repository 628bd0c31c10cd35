#pragma once

// A model must be finite all over a box, and not only on the rows.

#include "constraints/constraint.hpp"

namespace cfr {

/// A fraction has a proof of its own, which sees that a tail passing through 0 is no pole of the
/// whole. Other formulas get intervals, and under enough rigour are also read as fractions.
/// The witness lies at a pole under `Rigour::Final`, and otherwise may lie beyond it.
Certificate find_poles(const Model& model, const Box& box, Rigour rigour, Effort& effort);

struct NoPoles : Constraint {
    explicit NoPoles(Box box) : box(std::move(box)) {}

    Certificate check(const Model& model, Rigour rigour, Effort& effort) const override {
        return find_poles(model, box, rigour, effort);
    }
    [[nodiscard]] std::shared_ptr<const Constraint> through(
        const Derivation& derivation) const override {
        return std::make_shared<NoPoles>(derivation.data.box);
    }

    Box box;
};

}  // namespace cfr
