#include "search/score.hpp"

#include "loss/statistics.hpp"
#include "search/tuning.hpp"

namespace cfr {
namespace {

/// The logarithm of the ways to choose so many of all.
double log_choices(Index used, Index all) {
    double ways = 0.0;
    for (Index i = 0; i < std::min(used, all - used); ++i) {
        ways += std::log(real(all - i) / real(i + 1));
    }
    return ways;
}

}  // namespace

double price(const Complexity& complexity, const Evidence& evidence, const Prices& prices) {
    const double nonlinear = complexity.nonlinear_parameters;
    const double picks =
        prices.variable * complexity.variables + prices.nonlinear_slope * nonlinear;
    const double choices =
        evidence.is_exact ? 0.0 : log_choices(complexity.inputs, evidence.inputs);
    const double brevity = 1.0 + prices.brevity / real(std::max<Index>(evidence.inputs, 1));
    // A plane in several inputs is read as a list of slopes, so its length is no burden.
    const bool is_plane = complexity.is_linear && complexity.inputs > 1;
    const double burden = is_plane ? 0.0 : prices.node_per_row * evidence.sample_rows;
    const double usual = (brevity * prices.node + burden) * complexity.nodes +
                         prices.function * complexity.functions +
                         prices.oddity * complexity.oddities;
    const double form = complexity.is_standard
                            ? std::min(usual, prices.standard_base + prices.standard_share * usual)
                            : usual;
    // Errors that go with their neighbours' already speak against pure noise.
    const double doubt =
        complexity.is_constant && evidence.row_worth == 1.0
            ? prices.no_relation * std::min(1.0, evidence.sample_rows / kRowsForDoubt)
            : 0.0;
    const double full = form + prices.wave * complexity.waves +
                        brevity * prices.parameter_rows * complexity.parameters *
                            std::log(evidence.sample_rows * evidence.row_worth) +
                        picks * std::log(real(evidence.inputs + 1)) +
                        prices.linear_parameter * (complexity.parameters - nonlinear) +
                        prices.nonlinear_parameter * nonlinear +
                        (complexity.is_linear ? 0.0 : prices.nonlinearity) - doubt +
                        prices.input_choice * choices;
    // On fewer rows a term gains less, and at full price none might ever be taken. The gain is also
    // less sure, so the price falls only with the root of the rows.
    return full * std::sqrt(std::min(1.0, evidence.rows / evidence.sample_rows)) +
           evidence.rows * std::log1p(prices.input_share * real(complexity.inputs));
}

double score(const Evidence& evidence, const Complexity& complexity, const Prices& prices) {
    const double rows = evidence.rows;
    const double parameters = complexity.parameters;
    const double log_error = std::log(evidence.error);
    if (prices.criterion == Criterion::Akaike) {
        const double penalty =
            std::min(akaike_penalty(parameters, rows), kDearestParameter * parameters);
        return finite_or_infinite(rows * log_error + penalty);
    }
    if (prices.criterion == Criterion::Loss) {
        return finite_or_infinite(rows * log_error + price(complexity, evidence, prices));
    }
    // As the parameters approach the rows in number, a close fit stops being evidence.
    const double worth = log_error < 0.0 ? 1.0 - std::pow(parameters / rows, 3) : 1.0;
    // The closer the fit, the more digits each parameter has had to be tuned to.
    const double most =
        prices.criterion == Criterion::Evidence ? kMostEvidenceDigits : kMostPricedDigits;
    const double digits = std::clamp(-log_error - kFreeDigits, 0.0, most) * parameters;
    const double total = rows * worth * evidence.row_worth * log_error + prices.digit * digits +
                         price(complexity, evidence, prices);
    return parameters < rows ? finite_or_infinite(total) : kInfinity;
}

}  // namespace cfr
