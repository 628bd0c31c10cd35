#pragma once

// Schuster's periodogram finds the waves in values at any places, evenly spaced or not.

#include "search/context.hpp"

namespace cfr {

/// The wave is sin(frequency·x + phase).
struct SpectralPeak {
    double frequency;
    double phase;
};

/// The strongest few, best first, up to one turn for every two places. The places must vary.
std::vector<SpectralPeak> spectral_peaks(const Array& places, const Array& values,
                                         const Context& context);

}  // namespace cfr
