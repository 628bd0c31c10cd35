#pragma once

// A fit can carry a wave's phase or frequency anywhere, since no value makes the wave large. These
// functions find the values that have run off.

#include "core/box.hpp"
#include "expression/expression.hpp"

namespace cfr {

/// How large the arguments of a formula's sines and cosines get, in radians.
struct WaveExtent {
    double magnitude = 0.0;  ///< Of an argument, or of one of its terms
    double sweep = 0.0;      ///< From an argument's least value to its greatest

    /// Whether numbers with this rounding error still tell the angle to a thousandth of a radian.
    [[nodiscard]] bool keeps_digits(double epsilon = std::numeric_limits<double>::epsilon()) const {
        return magnitude * epsilon < 1e-3;
    }
};

/// On these rows.
WaveExtent wave_extent(const Expression& expression, const InputView& rows);

/// A bound on it all over the box, which takes no pass over any rows.
WaveExtent wave_extent(const Expression& expression, const Box& box);

/// The value within half a turn of `anchor` that gives the same wave, for a parameter that stands
/// at these places as a phase. A shift of an input, as in sin(w·(t - t0)), may also stay among that
/// input's values. Any other parameter keeps its value.
double reduced_phase(const Expression& expression, const std::vector<Index>& places, double anchor,
                     const Box& box);

/// Reduces each free phase towards 0. Returns the largest change.
double reduce_phases(Expression& expression, const Box& box);

/// Turns each wave that has a free phase and a negative free amplitude by half a turn.
void make_amplitudes_positive(Expression& expression, const Box& box);

}  // namespace cfr
