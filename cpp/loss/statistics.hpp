#pragma once

// These statistics serve the objectives that are no mean over the rows.

#include "core/types.hpp"

namespace cfr {

/// A median costs this many units of work for each row.
inline constexpr double kMedianRowWork = 8.0;

/// The price of `parameters` in Akaike's criterion, with the correction for small samples.
double akaike_penalty(double parameters, double rows);

/// With equal weights, the ordinary median.
double weighted_median(const Array& values, const Array& weights);

/// 0 if either side is constant. The weights average 1.
double correlation(const Array& a, const Array& b, const Array& weights);

/// The Theil-Sen slope: the median over pairs of points, or over a fixed pseudo-random `most_pairs`
/// of them. 0 if x is constant.
double median_slope(const Array& x, const Array& y, Index most_pairs);

}  // namespace cfr
