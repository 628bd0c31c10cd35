#pragma once

#include <cmath>

#include "core/types.hpp"
#include "loss/statistics.hpp"

// What the scores of all searches have in common. A score is about rows × log(error) plus prices,
// so that a difference of 1 is one unit of χ².
namespace cfr {

/// The share of a score that comes from an objective's spread.
inline double misfit_score(double spread, double parameters, double rows) {
    // As the parameters approach the rows in number, a close fit stops being evidence.
    const double evidence = spread < 1.0 ? rows * (1.0 - std::pow(parameters / rows, 3)) : rows;
    return parameters < rows ? evidence * std::log(spread) : kInfinity;
}

inline double capped_akaike_penalty(double parameters, double rows) {
    return std::min(akaike_penalty(parameters, rows), 1e6 * parameters);
}

/// Generalised cross-validation: how much leaving rows out raises the squared error if every row
/// has the average leverage.
inline double average_left_out_growth(double parameters, double rows) {
    return square(rows / (rows - parameters));
}

}  // namespace cfr
