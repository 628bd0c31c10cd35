#pragma once

#include "core/types.hpp"

namespace cfr {

/// The coefficients that bring design × coefficients closest to the target, by a pivoted QR
/// factorisation. A dependent column gets 0.
Vector linear_regression(Matrix design, const Vector& target);

}  // namespace cfr
