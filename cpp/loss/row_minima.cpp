#include "loss/row_minima.hpp"

namespace cfr {

RowMinima row_minima(const RowLoss& loss, const Array& start, double reach, int sections) {
    constexpr double kGolden = 0.3819660112501051;
    const auto at = [&](const Array& place) -> Array {
        const Array value = loss(place);
        return value.isNaN().select(kInfinity, value);
    };
    RowMinima best{start, at(start)};
    Array low = start - reach;
    Array high = start + reach;
    for (int section = 0; section < sections; ++section) {
        for (Index row = 0; row < start.size(); ++row) {
            // From here on `high` is the far end of the bracket, on whichever side.
            if (std::abs(low[row] - best.place[row]) > std::abs(high[row] - best.place[row])) {
                std::swap(low[row], high[row]);
            }
        }
        const Array probe = best.place + kGolden * (high - best.place);
        const Array value = at(probe);
        const auto better = (value < best.value).eval();
        low = better.select(best.place, low);
        high = better.select(high, probe);
        best.place = better.select(probe, best.place);
        best.value = better.select(value, best.value);
    }
    return best;
}

}  // namespace cfr
