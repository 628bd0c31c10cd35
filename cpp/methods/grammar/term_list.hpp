#pragma once

// The list holds every term up to some length, the shortest first.

#include "core/budget.hpp"
#include "core/packed_list.hpp"
#include "methods/grammar/grammar.hpp"

namespace cfr::grammar {

class TermList {
public:
    [[nodiscard]] std::size_t size() const { return terms_.size(); }
    [[nodiscard]] Index longest() const { return length(ends_) - 1; }

    Term operator[](Index i) const { return terms_[i]; }
    [[nodiscard]] Index length_at(Index i) const { return labels_[i].length; }
    [[nodiscard]] bool is_monomial(Index i) const { return labels_[i].is_monomial; }

    /// The position of the first term that is no shorter.
    [[nodiscard]] Index first_of_length(Index least) const {
        return ends_[std::clamp<Index>(least - 1, 0, longest())];
    }

    /// Adds all terms of the next length, or none if the budget expires.
    void extend(const Grammar& grammar, int threads, const Budget& budget);

    /// This is an upper bound.
    [[nodiscard]] double bytes_if_extended(const Grammar& grammar) const;

private:
    struct Label {
        std::int32_t length;
        bool is_monomial;
    };

    PackedList<Term> terms_;
    std::vector<Label> labels_;
    std::vector<Index> ends_{0};  ///< Of the terms of each length
};

}  // namespace cfr::grammar
