// These tests hold the front to its promises, on random offers with many ties.

#include "search/front.hpp"

#include <set>

#include "kit.hpp"

namespace cfr::test {
namespace {

/// With no `luck`, a model that dominates another also has the better score.
std::vector<Merit> random_merits(Random& random, double luck) {
    std::vector<Merit> merits(1 + random.below(40));
    for (Merit& merit : merits) {
        merit.size = 1 + random.below(10);
        merit.loss = real(12 - merit.size + random.below(8));
        merit.score = merit.loss + 0.9 * real(merit.size) + luck * random.uniform();
    }
    return merits;
}

bool is_as_good(const Merit& a, const Merit& b) { return a.size <= b.size && a.loss <= b.loss; }

void check_entries(const Front<Index>& front, const std::vector<Merit>& merits) {
    Merit last;
    for (const auto& entry : front.entries()) {
        REQUIRE(entry.merit.size > last.size);
        REQUIRE(entry.merit.loss < last.loss);
        REQUIRE(entry.merit.score == merits[entry.model].score);
        REQUIRE(entry.merit.score >= front.chosen().merit.score);
        last = entry.merit;
    }
}

TEST_CASE("front: if the scores agree with size and loss, it is the Pareto front") {
    for_seeds(200, [](Random& random) {
        const std::vector<Merit> merits = random_merits(random, 0.0);
        Front<Index> front;
        std::set<std::pair<Index, double>> expected;
        for (Index i = 0; i < length(merits); ++i) {
            front.offer(i, merits[i]);
            const auto beats_it = [&](const Merit& other) {
                return is_as_good(other, merits[i]) && !is_as_good(merits[i], other);
            };
            if (std::none_of(merits.begin(), merits.end(), beats_it)) {
                expected.emplace(merits[i].size, merits[i].loss);
            }
        }
        std::set<std::pair<Index, double>> found;
        for (const auto& entry : front.entries()) {
            found.emplace(entry.merit.size, entry.merit.loss);
        }
        CHECK((found == expected));
    });
}

TEST_CASE("front: with any scores, the choice never gets worse, nor does its loss get lost") {
    for_seeds(300, [](Random& random) {
        const std::vector<Merit> merits = random_merits(random, 10.0);
        Front<Index> front;
        double best_score = kInfinity;
        double least_chosen_loss = kInfinity;
        for (Index i = 0; i < length(merits); ++i) {
            const auto before = front.entries();
            const bool is_admitted = front.admits(merits[i]);
            front.offer(i, merits[i]);
            check_entries(front, merits);

            const auto has = [&](Index model) {
                return std::any_of(front.entries().begin(), front.entries().end(),
                                   [&](const auto& entry) { return entry.model == model; });
            };
            REQUIRE(has(i) == is_admitted);
            for (const auto& entry : before) {
                REQUIRE((has(entry.model) || merits[i].score < entry.merit.score));
            }
            REQUIRE(front.chosen().merit.score <= best_score);
            REQUIRE(front.entries().back().merit.loss <= least_chosen_loss);
            best_score = front.chosen().merit.score;
            least_chosen_loss = std::min(least_chosen_loss, front.chosen().merit.loss);
        }
    });
}

TEST_CASE("front: a sound model pushes out an overfitted one, unless that was once the choice") {
    Front<Index> front;
    front.offer(0, {1, 9.0, 5.0});
    front.offer(1, {4, 1.0, 8.0});
    front.offer(2, {5, 2.0, 3.0});
    CHECK(front.chosen().model == 2);
    CHECK(front.total_size() == 1 + 5);
    CHECK(!front.admits({4, 1.0, 8.0}));
    CHECK(!front.admits({6, 3.0, 1.0}));
}

TEST_CASE("front: it takes no model without a finite loss and score") {
    Front<Index> front;
    for (const double bad : {kInfinity, -kInfinity, kNaN}) {
        front.offer(0, {1, bad, 0.0});
        front.offer(0, {1, 0.0, bad});
        front.keep(0, {1, bad, 0.0});
    }
    CHECK(front.entries().empty());
}

TEST_CASE("front: saving and loading it changes nothing that follows") {
    for_seeds(100, [](Random& random) {
        const std::vector<Merit> merits = random_merits(random, 10.0);
        Front<Index> unbroken;
        Front<Index> resumed;
        for (Index i = 0; i < length(merits); ++i) {
            unbroken.offer(i, merits[i]);
            resumed = unpack<Front<Index>>(pack(resumed));
            resumed.offer(i, merits[i]);
        }
        CHECK((pack(resumed) == pack(unbroken)));

        auto reversed = unbroken.entries();
        std::reverse(reversed.begin(), reversed.end());
        if (reversed.size() > 1) {
            CHECK_THROWS_AS(unpack<Front<Index>>(pack(reversed)), BadState);
        }
    });
}

TEST_CASE("front: of finished models it has the best score, and each kept model or its better") {
    for_seeds(300, [](Random& random) {
        const std::vector<Merit> merits = random_merits(random, 10.0);
        std::vector<bool> kept(merits.size());
        const Merit& best = *std::min_element(merits.begin(), merits.end(),
                                              [](auto& a, auto& b) { return a.score < b.score; });
        CHECK(front_of(merits, kept).chosen().merit.score == best.score);

        std::generate(kept.begin(), kept.end(), [&] { return random.chance(0.2); });
        const Front<Index> front = front_of(merits, kept);
        check_entries(front, merits);
        const auto stands_for = [&](const Merit& merit, bool must_be_kept) {
            return std::any_of(front.entries().begin(), front.entries().end(), [&](auto& entry) {
                return is_as_good(entry.merit, merit) && (entry.is_kept || !must_be_kept);
            });
        };
        CHECK(stands_for(best, false));
        for (Index i = 0; i < length(merits); ++i) {
            REQUIRE((!kept[i] || stands_for(merits[i], true)));
        }
    });
}

}  // namespace
}  // namespace cfr::test
