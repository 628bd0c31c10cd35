#include "loss/objectives.hpp"

#include "loss/absolute.hpp"
#include "loss/custom.hpp"
#include "loss/squares.hpp"
#include "loss/transformed.hpp"

namespace cfr {
namespace {

template <class Kind>
Objective row(std::string_view name, Factor factor, Divisor divisor, bool penalised,
              OpenNoise open = OpenNoise::None) {
    const auto make = [](const LossSetting& setting) -> std::unique_ptr<Loss> {
        return std::make_unique<Kind>(setting);
    };
    return {name, make, Kind::kTraits, factor, divisor, penalised, open};
}

}  // namespace

const std::vector<Objective>& objectives() {
    static const std::vector<Objective> table{
        row<SquaredLoss>("mse", Factor::One, Divisor::Weights, true),
        row<SquaredLoss>("nmse", Factor::One, Divisor::Variance, true),
        row<SquaredLoss>("cw", Factor::OverDy, Divisor::Weights, true),
        row<SquaredLoss>("cwy", Factor::YOverDy, Divisor::Weights, true),
        row<AbsoluteLoss>("abserr", Factor::One, Divisor::One, true),
        row<AbsoluteLoss>("mwe", Factor::One, Divisor::Rows, true),
        row<AbsoluteLoss>("mre", Factor::OverY, Divisor::Weights, false),
        row<AbsoluteLoss>("mwrae", Factor::OverY, Divisor::Rows, true),
        row<AbsoluteLoss>("uwae", Factor::YOverDy, Divisor::One, true),
        row<AbsoluteLoss>("mase", Factor::One, Divisor::Steps, false),
        row<MedianAbsoluteLoss>("med.ae", Factor::One, Divisor::Weights, false),
        row<BoundLoss<1>>("ub", Factor::One, Divisor::Weights, true),
        row<BoundLoss<-1>>("lb", Factor::One, Divisor::Weights, true),
        row<MedianErrorLoss>("med.err", Factor::One, Divisor::Variance, false),
        row<PearsonLoss>("pearson", Factor::One, Divisor::Variance, false),
        row<TheilLoss>("theil", Factor::One, Divisor::Variance, false),
        row<AgreementLoss>("emc", Factor::One, Divisor::Variance, false),
        row<AkaikeLoss>("aic", Factor::One, Divisor::Weights, false),
        row<SquaredLoss>("auto", Factor::One, Divisor::Weights, true, OpenNoise::Any),
        row<SquaredLoss>("relative", Factor::One, Divisor::Weights, true, OpenNoise::Relative),
        row<SquaredLoss>("robust", Factor::One, Divisor::Weights, true, OpenNoise::Outliers),
        row<CustomLoss>("custom", Factor::One, Divisor::Weights, true),
    };
    return table;
}

Objective transformed_squares() {
    return row<TransformedLoss>("", Factor::One, Divisor::Weights, true);
}

Objective Objective::as_squares() const {
    return traits.is_sum_of_squares ? *this : row<SquaredLoss>(name, factor, divisor, penalised);
}

const Objective& find_objective(std::string_view name) {
    for (const Objective& objective : objectives()) {
        if (objective.name == name) {
            return objective;
        }
    }
    throw std::invalid_argument("unknown objective '" + std::string(name) + "'");
}

}  // namespace cfr
