#pragma once

// A wave must keep the digits of its argument. In a search it also mustn't have far more turns than
// there are rows, since it would then be a source of random numbers and no model.

#include "constraints/constraint.hpp"
#include "eval/waves.hpp"

namespace cfr {

class ResolvedWaves : public Constraint {
public:
    /// The data must outlive it.
    ResolvedWaves(const Data& data, bool limits_turns) : data_(data), limits_turns_(limits_turns) {}

    /// Intervals settle nearly every case. Some rows are asked only if those leave a doubt.
    Certificate check(const Model& model, Rigour /*rigour*/, Effort& effort) const override {
        if (is_resolved(wave_extent(model.formula, data_.box))) {
            return holds_if(true);
        }
        const InputView rows = data_.spaced_rows();
        effort.spend(3.0 * real(rows.rows() * model.formula.size()));
        return holds_if(is_resolved(wave_extent(model.formula, rows)));
    }
    [[nodiscard]] std::shared_ptr<const Constraint> through(
        const Derivation& derivation) const override {
        return std::make_shared<ResolvedWaves>(derivation.data, limits_turns_);
    }

private:
    // A wave may sweep so many radians, or one turn for each row if that is more.
    static constexpr double kLongestSweep = 1e4;

    [[nodiscard]] bool is_resolved(const WaveExtent& waves) const {
        const double longest = std::max(kLongestSweep, 2.0 * kPi * real(data_.rows()));
        return waves.keeps_digits() && (!limits_turns_ || waves.sweep <= longest);
    }

    const Data& data_;
    bool limits_turns_;
};

}  // namespace cfr
