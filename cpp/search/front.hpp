#pragma once

// A front keeps the best model of each size, and has the one rule of choice.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "core/archive.hpp"

namespace cfr {

struct Merit {
    Index size = 0;
    double loss = kInfinity;   ///< On the training rows
    double score = kInfinity;  ///< What the choice goes by: the loss, with a price on complexity

    [[nodiscard]] bool dominates(const Merit& other) const {
        return size <= other.size && loss <= other.loss;
    }

    /// Whether a front can take it.
    [[nodiscard]] bool is_usable() const { return std::isfinite(loss) && std::isfinite(score); }

    void persist(Archive& archive) {
        archive(size, loss, score);
        archive.require(size > 0 && is_usable());
    }
};

/// The best models by size: the loss falls as the size grows. The lowest score is the choice.
///
/// Size and loss alone would let an overfitted model push out a sound one. So no model makes way
/// for one with a worse score, and one with the best score yet pushes out those that dominate it,
/// unless they were once the choice. The choice's score therefore never rises, and the lowest loss
/// is no higher than that of any earlier choice.
template <class Model>
class Front {
public:
    struct Entry {
        Model model;
        Merit merit;
        bool was_chosen = false;
        bool is_kept = false;  ///< It is a model that was given to `keep`, or dominates one.

        void persist(Archive& archive) { archive(model, merit, was_chosen); }
    };

    [[nodiscard]] bool admits(const Merit& merit) const {
        if (!merit.is_usable()) {
            return false;
        }
        const bool leads = would_lead(merit.score);
        return std::none_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
            if (merit.dominates(entry.merit)) {
                return entry.merit.score <= merit.score;
            }
            return entry.merit.dominates(merit) && (entry.was_chosen || !leads);
        });
    }

    void offer(const Model& model, const Merit& merit) {
        if (admits(merit)) {
            insert({model, merit, would_lead(merit.score)});
        }
    }

    /// Takes a model whatever its score, unless an entry dominates it. Call it after all offers.
    void keep(const Model& model, const Merit& merit) {
        if (!std::isfinite(merit.loss)) {
            return;
        }
        const auto better = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
            return entry.merit.dominates(merit);
        });
        if (better == entries_.end()) {
            insert({model, merit, false, true});
        } else {
            better->is_kept = true;
        }
    }

    /// From the smallest to the largest.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    [[nodiscard]] Index chosen_index() const {
        const auto by_score = [](const Entry& a, const Entry& b) {
            return a.merit.score < b.merit.score;
        };
        return std::min_element(entries_.begin(), entries_.end(), by_score) - entries_.begin();
    }
    [[nodiscard]] const Entry& chosen() const { return entries_.at(chosen_index()); }

    [[nodiscard]] bool would_lead(double score) const {
        return entries_.empty() || score < chosen().merit.score;
    }

    [[nodiscard]] Index total_size() const {
        Index size = 0;
        for (const Entry& entry : entries_) {
            size += entry.merit.size;
        }
        return size;
    }

    void persist(Archive& archive) {
        archive(entries_);
        archive.require(is_in_order());
    }

    void shift_scores(double shift) {
        for (Entry& entry : entries_) {
            entry.merit.score += shift;
        }
    }

    /// The same front, of what `make` makes of each model.
    template <class Make>
    auto mapped(const Make& make) const {
        Front<decltype(make(std::declval<Model>()))> front;
        for (const Entry& entry : entries_) {
            front.entries_.push_back(
                {make(entry.model), entry.merit, entry.was_chosen, entry.is_kept});
        }
        return front;
    }

    /// For changes that leave a model's merit as it is.
    template <class Visit>
    void for_each_model(const Visit& visit) {
        for (Entry& entry : entries_) {
            visit(entry.model);
        }
    }

private:
    template <class>
    friend class Front;

    [[nodiscard]] bool is_in_order() const {
        const auto is_wrong = [](const Entry& a, const Entry& b) {
            return a.merit.size >= b.merit.size || a.merit.loss <= b.merit.loss;
        };
        return std::adjacent_find(entries_.begin(), entries_.end(), is_wrong) == entries_.end();
    }

    void insert(Entry added) {
        const auto displaced = [&](const Entry& entry) {
            return added.merit.dominates(entry.merit) || entry.merit.dominates(added.merit);
        };
        for (const Entry& entry : entries_) {
            added.was_chosen = added.was_chosen || (entry.was_chosen && displaced(entry));
        }
        entries_.erase(std::remove_if(entries_.begin(), entries_.end(), displaced), entries_.end());
        const auto larger = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
            return entry.merit.size > added.merit.size;
        });
        entries_.insert(larger, std::move(added));
        CFR_CHECK(is_in_order());
    }

    std::vector<Entry> entries_;
};

/// The front of finished models, as their positions. Those that are `kept` stay whatever their
/// scores, unless they are dominated.
inline Front<Index> front_of(const std::vector<Merit>& merits, const std::vector<bool>& kept) {
    std::vector<Index> order(merits.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return merits[a].score < merits[b].score; });
    Front<Index> front;
    for (const Index i : order) {
        front.offer(i, merits[i]);
    }
    for (const Index i : order) {
        if (kept[i]) {
            front.keep(i, merits[i]);
        }
    }
    return front;
}

}  // namespace cfr
