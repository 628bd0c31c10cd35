#pragma once

// A problem's constraints always include its language and the absence of poles. Poles alone are
// negotiable: laws do have them, so the judge lets one pass at a price.

#include "constraints/poles.hpp"
#include "expression/language.hpp"

namespace cfr {

struct InLanguage : Constraint {
    explicit InLanguage(const Language& language) : language(language) {}

    Certificate check(const Model& model, Rigour /*rigour*/, Effort& /*effort*/) const override {
        return holds_if(language.allows(model.formula));
    }
    [[nodiscard]] std::shared_ptr<const Constraint> through(
        const Derivation& derivation) const override {
        auto part = std::make_shared<InLanguage>(language);
        part->language.most_nodes = derivation.most_nodes;
        return part;
    }

    Language language;
};

class Constraints {
public:
    Constraints(const Language& language, const Box& box)
        : poles_(std::make_shared<NoPoles>(box)), strict_{std::make_shared<InLanguage>(language)} {}

    void add(std::shared_ptr<const Constraint> constraint) {
        strict_.push_back(std::move(constraint));
    }

    /// Searches also read the language, to know what they may build with.
    [[nodiscard]] const Language& language() const {
        return static_cast<const InLanguage&>(*strict_.front()).language;
    }
    void set_language(const Language& language) {
        strict_.front() = std::make_shared<InLanguage>(language);
    }

    /// Whether a model is proved to meet all constraints but the one on poles.
    [[nodiscard]] bool allow(const Model& model, Rigour rigour, Effort& effort) const {
        return std::all_of(strict_.begin(), strict_.end(), [&](const auto& constraint) {
            return constraint->check(model, rigour, effort).holds();
        });
    }
    [[nodiscard]] Certificate poles(const Model& model, Rigour rigour, Effort& effort) const {
        return poles_->check(model, rigour, effort);
    }

    /// The constraints of a subproblem.
    [[nodiscard]] Constraints through(const Derivation& derivation) const {
        Constraints part = *this;
        part.poles_ = poles_->through(derivation);
        part.strict_.clear();
        for (const auto& constraint : strict_) {
            if (auto own = constraint->through(derivation)) {
                part.add(std::move(own));
            }
        }
        return part;
    }

private:
    std::shared_ptr<const Constraint> poles_;
    std::vector<std::shared_ptr<const Constraint>> strict_;
};

}  // namespace cfr
