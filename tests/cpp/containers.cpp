// These tests compare the archive, the hash set and the packed list with standard containers.

#include <set>

#include "core/hash_set.hpp"
#include "core/packed_list.hpp"
#include "trees.hpp"

namespace cfr::test {
namespace {

/// It has a field of each kind that an archive carries.
struct Everything {
    Everything() = default;

    /// Lists come on both sides of 255 items, where their counts change form.
    Everything(Random& random, Index longest)
        : count(random.below(1'000'000)),
          value(normal(random)),
          flag(random.chance(0.5)),
          bits(random.next()),
          text(random.below(longest), 'a'),
          matrix(random_matrix(random, random.below(4), random.below(4))),
          array(random_matrix(random, random.below(longest), 1)),
          pairs(random.below(longest), {count, "b"}),
          table{{random.below(9), {value, 2.0}}, {10, {}}} {
        if (random.chance(0.7)) {
            tree = random_tree(random, 9, 0.0);
        }
    }

    void persist(Archive& archive) {
        archive(count, value, flag, bits, text, matrix, array, pairs, table, tree);
    }

    [[nodiscard]] auto fields() const {
        return std::tuple(count, value, flag, bits, text, matrix.rows(), matrix.cols(),
                          std::vector(matrix.data(), matrix.data() + matrix.size()),
                          std::vector(array.data(), array.data() + array.size()), pairs, table,
                          tree ? to_named(*tree) : std::vector<NamedNode>());
    }

    Index count = 0;
    double value = 0.0;
    bool flag = false;
    std::bitset<20> bits;
    std::string text;
    Matrix matrix;
    Array array;
    std::vector<std::pair<Index, std::string>> pairs;
    std::unordered_map<Index, std::vector<double>> table;
    std::optional<Expression> tree;
};

TEST_CASE("archive: what was saved is loaded, whatever stood in its place") {
    for_seeds(60, [](Random& random) {
        const Everything saved(random, 700);
        const std::string bytes = pack(saved);
        Everything loaded(random, 700);
        Archive archive(bytes);
        archive(loaded);
        CHECK(archive.is_used_up());
        CHECK((loaded.fields() == saved.fields()));
        CHECK((unpack<Everything>(bytes).fields() == saved.fields()));
    });
    for (const std::size_t count : {0, 1, 254, 255, 256, 1'021}) {
        const std::vector<std::string> items(count, "c");
        CHECK((unpack<std::vector<std::string>>(pack(items)) == items));
    }
}

TEST_CASE("archive: too few bytes and too many are refused") {
    for_seeds(3, [](Random& random) {
        const std::string bytes = pack(Everything(random, 5));
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            CHECK_THROWS_AS(unpack<Everything>(bytes.substr(0, size)), BadState);
        }
        CHECK_THROWS_AS(unpack<Everything>(bytes + '\0'), BadState);
    });
}

TEST_CASE("archive: damaged bytes are refused, or give a value that is safe to use") {
    int refused = 0;
    for_seeds(1'000, [&](Random& random) {
        std::string bytes = pack(Everything(random, 3));
        bytes[random.below(length(bytes))] = static_cast<char>(random.next());
        try {
            const auto loaded = unpack<Everything>(Archive(bytes, kInputs));
            CHECK(loaded.count >= 0);
            CHECK((!loaded.tree ||
                   (loaded.tree->is_well_formed() && loaded.tree->input_count() <= kInputs)));
        } catch (const BadState&) {
            ++refused;
        }
    });
    CHECK(refused > 100);
    CHECK(refused < 900);
}

TEST_CASE("archive: ranges and sizes are enforced") {
    const auto load_within = [](double value) {
        const std::string bytes = pack(value);
        Archive(bytes).within(value, 0.0, 1.0);
    };
    for (const double inside : {0.0, 0.5, 1.0}) {
        CHECK_NOTHROW(load_within(inside));
    }
    for (const double outside : {-1e-9, 1.5, kNaN}) {
        CHECK_THROWS_AS(load_within(outside), BadState);
    }
    const std::string three = pack(std::vector<double>(3, 1.0));
    std::vector<double> items(3);
    Archive(three).same_size(items);
    CHECK(items[2] == 1.0);
    items.resize(2);
    CHECK_THROWS_AS(Archive(three).same_size(items), BadState);
    CHECK_THROWS_AS(unpack<Expression>(Archive(pack(x(2)), 2)), BadState);
}

TEST_CASE("hash set: it acts as a std::set, across growth and saving") {
    for_seeds(6, [](Random& random) {
        HashSet hashes;
        std::set<std::uint64_t> expected;
        const auto shift = random.next() % 50;  // Hashes may share all their low bits.
        for (int i = 0; i < 1'000; ++i) {
            const auto hash = static_cast<std::uint64_t>(2 + random.below(700)) << shift;
            REQUIRE(hashes.contains(hash) == (expected.count(hash) == 1));
            REQUIRE(hashes.insert(hash) == expected.insert(hash).second);
            REQUIRE(hashes.size() == length(expected));
            if (random.chance(0.02)) {
                hashes = unpack<HashSet>(pack(hashes));
            }
        }
    });
}

TEST_CASE("hash set: the hash that marks a free slot can be a member") {
    HashSet hashes;
    CHECK(!hashes.contains(0));
    CHECK(hashes.insert(0));
    CHECK(hashes.contains(0));
    CHECK(!hashes.insert(0));
}

TEST_CASE("hash set: slots in which a look-up might never end are refused") {
    using Slots = std::vector<std::uint64_t>;
    CHECK(unpack<HashSet>(pack(Slots(16, 0))).size() == 0);
    for (const Slots& slots : {Slots(16, 7), Slots(24, 0), Slots()}) {
        CHECK_THROWS_AS(unpack<HashSet>(pack(slots)), BadState);
    }
}

TEST_CASE("packed list: it acts as a std::vector, across copying and saving") {
    for_seeds(10, [](Random& random) {
        PackedList<std::string> list;
        std::vector<std::string> expected;
        for (char letter = 'a'; letter <= 'z'; ++letter) {
            expected.emplace_back(random.below(300), letter);
            list.push_back(expected.back());
            const Index other = random.below(length(expected));
            if (random.chance(0.5)) {
                list.replace(other, expected[other].assign(expected[other].size(), letter));
            } else {
                list.push_back(PackedList(list), other);
                expected.push_back(expected[other]);
            }
        }
        CHECK_THROWS_AS(list.replace(0, expected[0] + "longer"), std::logic_error);

        const auto accept = [](const std::string&) { return true; };
        Archive saving;
        list.persist(saving, accept);
        const std::string bytes = std::move(saving).bytes();
        PackedList<std::string> loaded;
        Archive loading(bytes);
        loaded.persist(loading, accept);
        REQUIRE(loaded.size() == expected.size());
        for (Index i = 0; i < length(expected); ++i) {
            CHECK(loaded[i] == expected[i]);
        }

        Archive again(bytes);
        const auto reject_one = [&](const std::string& item) { return item != expected.back(); };
        CHECK_THROWS_AS(loaded.persist(again, reject_one), BadState);
    });
}

}  // namespace
}  // namespace cfr::test
