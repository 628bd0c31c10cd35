#include "search/periodogram.hpp"

#include "search/tuning.hpp"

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
    Array with_cosine = Array::Zero(count + 1);
    Array with_sine = with_cosine;
    for (Index k = 1; k <= count && !context.budget.expired(); ++k) {
        turned = along * cosine - across * sine;
        across = along * sine + across * cosine;
        along.swap(turned);
        with_cosine[k] = along.sum();
        with_sine[k] = across.sum();
    }
    context.effort.spend(real(count) * (0.4 * real(places.size()) + 20.0));

    const Array power = with_cosine.square() + with_sine.square();
    std::vector<Index> tops;
    for (Index k = std::lround(kLeastTurns * kOversampling); k < count; ++k) {
        if (power[k] > std::max(power[k - 1], power[k + 1])) {
            tops.push_back(k);
        }
    }
    std::stable_sort(tops.begin(), tops.end(),
                     [&](Index a, Index b) { return power[a] > power[b]; });
    std::vector<SpectralPeak> peaks(std::min(length(tops), kSpectralPeaks));
    for (Index i = 0; i < length(peaks); ++i) {
        const double frequency = step * real(tops[i]);
        const double phase =
            std::atan2(with_cosine[tops[i]], with_sine[tops[i]]) - frequency * first;
        peaks[i] = {frequency, std::remainder(phase, 2.0 * kPi)};
    }
    return peaks;
}

}  // namespace cfr
