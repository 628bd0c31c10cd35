#include "methods/grammar/term_list.hpp"

#include "core/hash_set.hpp"
#include "core/parallel.hpp"
#include "methods/grammar/counting.hpp"
#include "methods/grammar/tuning.hpp"

namespace cfr::grammar {
namespace {

/// Terms of one length, with repeats.
struct Children {
    PackedList<Term> terms;
    std::vector<std::pair<std::uint64_t, bool>> labels;  ///< The hash, and whether it is a monomial

    void add_from(const Term& parent, Index wanted_length, const Grammar& grammar) {
        for (Term& child : grown(parent, grammar, grammar.inputs, wanted_length, wanted_length)) {
            labels.emplace_back(hash_of(child), child.factors.empty());
            terms.push_back(std::move(child));
        }
    }
};

}  // namespace

double TermList::bytes_if_extended(const Grammar& grammar) const {
    const Index next = longest() + 1;
    return static_cast<double>(terms_.bytes() + sizeof(Label) * size()) +
           count_terms(grammar)[next] * kTermBytes.at(real(next));
}

void TermList::extend(const Grammar& grammar, int threads, const Budget& budget) {
    const Index next = longest() + 1;
    HashSet seen;
    PackedList<Term> fresh;
    std::vector<Label> labels;
    const auto take = [&](const Children& children) {
        for (Index i = 0; i < length(children.labels); ++i) {
            if (const auto [hash, is_monomial] = children.labels[i]; seen.insert(hash)) {
                fresh.push_back(children.terms, i);
                labels.push_back({static_cast<std::int32_t>(next), is_monomial});
            }
        }
    };
    Children shortest;
    shortest.add_from({}, next, grammar);
    take(shortest);
    const Index end = first_of_length(next - 1);
    for (Index first = first_of_length(next - kLongestGrowth); first < end;
         first += kTasksAtOnce * kParentsPerTask) {
        std::vector<Children> batch(std::min(kTasksAtOnce, 1 + (end - first) / kParentsPerTask));
        parallel_for(length(batch), threads, [&](Index task) {
            const Index begin = first + task * kParentsPerTask;
            Children children;
            const Index stop = std::min(end, begin + kParentsPerTask);
            for (Index i = begin; i < stop && !budget.expired(); ++i) {
                children.add_from(terms_[i], next, grammar);
            }
            batch[task] = std::move(children);
        });
        if (budget.expired()) {
            return;
        }
        std::for_each(batch.begin(), batch.end(), take);
    }
    for (Index i = 0; i < length(fresh); ++i) {
        terms_.push_back(fresh, i);
    }
    labels_.insert(labels_.end(), labels.begin(), labels.end());
    ends_.push_back(length(terms_));
    CFR_CHECK(labels_.size() == terms_.size());
}

}  // namespace cfr::grammar
