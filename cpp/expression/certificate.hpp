#pragma once

// A certificate is the outcome of a proof.

#include <cstdint>

#include "core/types.hpp"

namespace cfr {

enum class Verdict : std::uint8_t { Holds, Broken, Unknown };

/// What is known of a claim about a model in a box, such as that it has no pole there.
struct Certificate {
    Verdict verdict = Verdict::Unknown;
    Array witness = {};  ///< If the claim is broken: a point that shows it, where one is known

    [[nodiscard]] bool holds() const { return verdict == Verdict::Holds; }
};

}  // namespace cfr
