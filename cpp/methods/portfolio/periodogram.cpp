#include "methods/portfolio/periodogram.hpp"

#include "methods/portfolio/tuning.hpp"

namespace cfr {

std::vector<SpectralPeak> spectral_peaks(const Array& places, const Array& values,
                                         const Context& context) {
    const double first = places.minCoeff();
    const double step = 2.0 * kPi / (kOversampling * (places.maxCoeff() - first));
    const Index count = std::lround(0.5 * kOversampling * real(places.size()));
    const Array centred = values - values.mean();

    // From one frequency to the next each row's term turns by a fixed angle, which takes no sines.
    const Eigen::ArrayXf cosine = (step * (places - first)).cos().cast<float>();
    const Eigen::ArrayXf sine = (step * (places - first)).sin().cast<float>();
    Eigen::ArrayXf along = (centred / (centred.abs().maxCoeff() + kTiny)).cast<float>();
    Eigen::ArrayXf across = Eigen::ArrayXf::Zero(places.size());
    Eigen::ArrayXf turned(places.size());
    std::vector<SpectralPeak> spectrum;
    for (Index k = 1; k <= count && !context.budget.expired(); ++k) {
        turned = along * cosine - across * sine;
        across = along * sine + across * cosine;
        along.swap(turned);
        const double with_cosine = along.sum();
        const double with_sine = across.sum();
        const double frequency = step * real(k);
        const double phase = std::atan2(with_cosine, with_sine) - frequency * first;
        spectrum.push_back(
            {frequency, std::remainder(phase, 2.0 * kPi), square(with_cosine) + square(with_sine)});
    }
    context.effort.spend(real(count) * (0.4 * real(places.size()) + 100.0));

    std::vector<SpectralPeak> peaks;
    for (Index k = std::lround(kLeastTurns * kOversampling); k + 1 < length(spectrum); ++k) {
        if (spectrum[k].power > std::max(spectrum[k - 1].power, spectrum[k + 1].power)) {
            peaks.push_back(spectrum[k]);
        }
    }
    std::stable_sort(peaks.begin(), peaks.end(),
                     [](const auto& a, const auto& b) { return a.power > b.power; });
    peaks.resize(std::min(length(peaks), kSpectralPeaks));
    return peaks;
}

}  // namespace cfr
