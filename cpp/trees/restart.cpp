#include "trees/restart.hpp"

namespace cfr {

Index draw_size_limit(const Language& language, Random& random, double tight_chance) {
    const Index most = language.most_nodes;
    if (!random.chance(tight_chance)) {
        return most;
    }
    return std::min<Index>(
        most, std::lround(kTightest *
                          std::pow(real(most) / kTightest, random.uniform(0.0, kLoosestShare))));
}

const Tree& start_from(const Front<Tree>& front, Index most_nodes, Random& random) {
    const auto& entries = front.entries();
    Index last = front.chosen_index();
    while (last > 0 && entries[last].merit.size > most_nodes) {
        --last;
    }
    return entries[random.chance(kBestStartChance)
                       ? last
                       : random.below(random.chance(kSmallestStartChance) ? 1 : last + 1)]
        .model;
}

}  // namespace cfr
