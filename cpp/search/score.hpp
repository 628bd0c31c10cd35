#pragma once

// Every search chooses by this one score, at prices of its own. A score is about rows × log(error)
// plus the prices, so that a difference of 1 is one unit of χ².

#include <optional>

#include "core/types.hpp"

namespace cfr {

/// What the prices are charged on. A kind of model fills in the counts that it has.
struct Complexity {
    double nodes = 0.0;
    double functions = 0.0;  ///< The sum of its operators' `Traits::price`
    double variables = 0.0;  ///< The places where an input stands
    double parameters = 0.0;
    double nonlinear_parameters = 0.0;
    Index inputs = 0;  ///< The distinct ones that it uses
    bool is_linear = true;
    double waves = 0.0;        ///< A wave that the rows hardly resolve counts as several.
    double oddities = 0.0;     ///< Functions inside functions, and others that laws seldom have
    bool is_constant = false;  ///< It says that the target has nothing to do with the inputs.
    bool is_standard = false;  ///< It is one of the curves that scientists try first.
};

enum class Criterion : std::uint8_t {
    LeftOut,   ///< The error is the relative variance on rows that the fit has left out.
    Evidence,  ///< The same with studentised residuals, and each parameter pays for its digits.
    Loss,      ///< The error is the loss's excess, and the prices alone hold a model back.
    Akaike,    ///< The same, but with Akaike's price in place of ours.
    DescriptionLength,
};

struct Prices {
    Criterion criterion = Criterion::Loss;
    double node = 0.0;
    double node_per_row = 0.0;
    double function = 0.0;
    double variable = 0.0;  ///< This and the next are times the logarithm of the inputs on offer.
    double nonlinear_slope = 0.0;
    double linear_parameter = 0.0;
    double nonlinear_parameter = 0.0;
    double nonlinearity = 0.0;
    double digit = 0.0;          ///< For each parameter, and each e-fold that the fit is closer
    double input_choice = 0.0;   ///< Times the logarithm of the ways to choose the inputs in use
    double input_share = 0.0;    ///< The error grows by this share for each input in use.
    double extrapolation = 0.0;  ///< Times `Candidate::extrapolation_penalty`
    double wave = 0.0;
    double oddity = 0.0;
    double parameter_rows = 0.0;  ///< For each parameter, times the logarithm of the rows
    /// Laws of few inputs are short, so `node` and `parameter_rows` rise by this over the inputs.
    double brevity = 0.0;
    /// A standard curve is one of a few dozen forms, not of millions. So its form costs no more
    /// than the first of these, plus the second's share of the usual price.
    double no_relation = 0.0;  ///< A constant earns this, since no input may matter at all.
    double standard_base = 0.0;
    double standard_share = 1.0;
    bool minds_poles = false;
    /// For description lengths: an error's known size, in units of any dy
    std::optional<double> sigma = {};
};

struct Evidence {
    double rows;
    double error;  ///< As the criterion has it
    bool is_exact = false;
    double sample_rows = rows;  ///< Those on which the final scores are taken
    Index inputs = 0;           ///< Those that the search chooses among
    double row_worth = 1.0;     ///< As in `Noise`
};

double price(const Complexity& complexity, const Evidence& evidence, const Prices& prices);

/// Lower is better. A score is infinite rather than NaN.
double score(const Evidence& evidence, const Complexity& complexity, const Prices& prices);

/// Generalised cross-validation: how much leaving rows out raises the squared error if every row
/// has the average leverage.
inline double average_left_out_growth(double parameters, double rows) {
    return square(rows / (rows - parameters));
}

}  // namespace cfr
