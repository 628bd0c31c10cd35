#include "methods/gp/generation.hpp"

#include <set>

#include "trees/tree_fit.hpp"

namespace cfr {

GenerationRecord record_of(const std::vector<Tree>& members, const std::vector<Birth>& births,
                           const Context& context) {
    const Loss& loss = context.loss();
    const double baseline = loss.excess(constant_tree(context).loss);
    GenerationRecord record{0.0, kInfinity, 0.0, 0, 0, 0};
    std::set<std::vector<NamedNode>> seen;
    Index finite = 0;
    for (const Tree& member : members) {
        record.duplicates += seen.insert(to_named(member.expression)).second ? 0 : 1;
        if (member.loss < kInfinity) {
            const double fitness = std::pow(loss.excess(member.loss) / baseline,
                                            loss.traits().is_sum_of_squares ? 0.5 : 1.0);
            record.mean += fitness;
            record.best = std::min(record.best, fitness);
            record.worst = std::max(record.worst, fitness);
            ++finite;
        }
    }
    record.mean /= real(finite);
    for (const Birth& birth : births) {
        record.better += birth.loss < birth.parents_loss ? 1 : 0;
        record.worse += birth.loss > birth.parents_loss ? 1 : 0;
    }
    return record;
}

const Tree& tournament(const std::vector<Tree>& members, Index size, Random& random) {
    const Tree* winner = &random.pick(members);
    for (Index round = 1; round < size; ++round) {
        const Tree& other = random.pick(members);
        winner = scores_better(other, *winner) ? &other : winner;
    }
    return *winner;
}

}  // namespace cfr
