#include "search/problem.hpp"

#include "search/tuning.hpp"

namespace cfr {
namespace {

constexpr std::uint64_t kSampleStream = 1'000;

/// Single precision keeps enough of the differences between the values.
bool is_resolved(double centre, double scale) { return std::abs(centre) < 1e3 * scale; }

bool is_moderate(double scale) { return scale > 1e-5 && scale < 1e6; }

/// Rows pushed away from the centre: first those that are extreme in some input, then random ones,
/// most of which get one input from beyond its range. The seed has no say, so that the scores of
/// repeated runs can be compared.
TreeTable points_beyond(const Data& data, const Box& margin) {
    Random random(0, kSampleStream + 1);
    const InputView raw = data.spaced_rows();
    const Array& centre = data.scaling.centre;
    Matrix points(kExtrapolationPoints, raw.cols());
    const Index extremes = std::min(2 * raw.cols(), kExtrapolationPoints / 2);
    for (Index i = 0; i < points.rows(); ++i) {
        Index row = random.below(raw.rows());
        if (i < extremes) {
            i % 2 == 0 ? raw.col(i / 2).minCoeff(&row) : raw.col(i / 2).maxCoeff(&row);
        }
        for (Index j = 0; j < raw.cols(); ++j) {
            const bool is_pushed = i < extremes ? j == i / 2 : random.chance(kPushChance);
            const double pushed = centre[j] + (raw(row, j) - centre[j]) * kMarginStretch;
            points(i, j) = is_pushed ? std::max(pushed, margin.low[j]) : raw(row, j);
        }
        // A steep factor can hide behind another that happens to vanish on the extreme row.
        if (i >= extremes && i % 4 != 0) {
            const Index j = random.below(raw.cols());
            points(i, j) = random.chance(kFarAboveChance) ? 2.0 * margin.high[j] - data.box.high[j]
                                                          : margin.low[j];
        }
    }
    return {view_of(points), row_range(0, points.rows()), centre};
}

}  // namespace

Box stretched_box(const Data& data, const Array& centre, double stretch) {
    Box margin{centre + (data.box.low - centre) * stretch,
               centre + (data.box.high - centre) * stretch};
    const InputView rows = data.spaced_rows();
    for (Index i = 0; i < rows.cols(); ++i) {
        // An input that is never negative is likely to stay so, but a count or a grade can be 0.
        if (const double low = data.box.low[i]; low >= 0.0) {
            const bool counts =
                low == 1.0 && (rows.col(i).array() == rows.col(i).array().floor()).all();
            margin.low[i] = counts ? 0.0 : std::max(margin.low[i], 0.5 * low);
        }
    }
    return margin;
}

Problem::Problem(const Data& data, const Objective& objective, Constraints constraints,
                 std::uint64_t seed)
    : objective(objective),
      constraints(std::move(constraints)),
      inputs(data.varying_inputs()),
      has_single_digits(is_resolved(data.scaling.target_centre, data.scaling.target_scale)),
      has_moderate_sizes(is_moderate(data.scaling.target_scale)),
      by_evidence(objective.open != OpenNoise::None),
      data_(&data),
      seed_(seed) {
    CFR_CHECK(data.box.low.size() == data.inputs.cols() && (data.box.low <= data.box.high).all());
    for (const Index i : inputs) {
        has_single_digits &= is_resolved(data.scaling.centre[i], data.scaling.scale[i]);
        has_moderate_sizes &= is_moderate(data.scaling.scale[i]);
    }
}

Problem Problem::with(const Language& language) const {
    Problem other = *this;
    other.constraints.set_language(language);
    return other;
}

Problem Problem::with(const Prices& prices, const Sampling& sampling) const {
    Problem other = *this;
    other.prices = prices;
    other.prices.criterion = objective.traits.is_akaike ? Criterion::Akaike : prices.criterion;
    other.sampling_ = sampling;
    other.shared_ =
        sampling.most_rows == sampling_.most_rows ? shared_ : std::make_shared<Shared>();
    return other;
}

Problem Problem::by_least_squares() const {
    Problem plain(data(), find_objective("mse"), constraints, seed_);
    plain.by_evidence = by_evidence;
    return plain;
}

Problem Problem::as_published(double input_share) const {
    Prices plain;
    plain.input_share = input_share;
    Problem other = with(plain, {});
    other.constraints = Constraints(language(), data().box);
    return other;
}

bool Problem::suits_single_precision(const Expression& expression) const {
    if (!has_single_digits || has_moderate_sizes) {
        return has_single_digits;
    }
    // A fit squares the reciprocal of a parameter, and multiplies a part by a parameter.
    const auto is_within = [](double value, double most) {
        return value == 0.0 || (std::abs(value) < most && std::abs(value) > 1.0 / most);
    };
    bool fits = is_within(data().scaling.target_scale, 1e20);
    fold<double>(expression, [&](const Node& node, double a, double b) {
        const double value = node.op == Op::Variable ? data().inputs(data().rows() / 2, node.input)
                             : node.op == Op::Constant ? node.value
                             : fits                    ? value_of(node.op, a, b)
                                                       : 0.0;
        fits = fits && is_within(value, node.is_parameter()   ? 1e14
                                        : arity(node.op) == 0 ? 1e30
                                                              : 1e20);
        return value;
    });
    return fits;
}

const Sample& Problem::sample() const {
    return shared_->sample.get([&] {
        return Sample(data(), objective,
                      data().at_most(sampling_.most_rows, Random(seed_, kSampleStream)));
    });
}

const Sample& Problem::screening() const {
    return shared_->screening.get([&] {
        return Sample(data(), objective,
                      data().at_most(kScreeningRows, Random(seed_, kSampleStream + 2)));
    });
}

Index Problem::refit_rows() const {
    return std::clamp(sampling_.refit_cells / (data().inputs.cols() + 1), sample().count(),
                      data().counted_rows());
}

const Box& Problem::margin() const {
    return shared_->margin.get(
        [&] { return stretched_box(data(), data().scaling.centre, kMarginStretch); });
}

const Array& Problem::distinct_values() const {
    return shared_->distinct_values.get([&] {
        const InputView rows = data().spaced_rows();
        Array counts(rows.cols());
        for (Index i = 0; i < rows.cols(); ++i) {
            Vector values = rows.col(i);
            std::sort(values.begin(), values.end());
            counts[i] = real(std::unique(values.begin(), values.end()) - values.begin());
        }
        return counts;
    });
}

const TreeTable& Problem::extrapolation_points() const {
    return shared_->extrapolation_points.get([&] { return points_beyond(data(), margin()); });
}

}  // namespace cfr
