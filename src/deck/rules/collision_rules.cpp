#include <fmt/ranges.h>

#include <set>

#include "src/deck/read.hpp"
#include "src/deck/rules/rule_set.hpp"
#include "src/deck/rules/rules.hpp"

namespace tuisku {
namespace {

class CollisionRules : public RuleSet {
 public:
  CollisionRules(const Json& deck, DeckErrors& errors) : RuleSet(deck, errors) {}

  void apply() { for_each("collisions", {&CollisionRules::with_gas, &CollisionRules::coulomb}); }

 private:
  void require_once(const std::string& key, const Json& partners) {
    if (!seen_.insert(partners.dump()).second) errors_.add(key, "is given twice");
  }

  void with_gas(const std::string& key, const Json& entry) {
    if (entry.contains("coulomb")) return;
    const std::string gas = entry.at("gas");
    if (const std::vector<std::string> gases = keys_of(deck_.value("gases", Json::object()));
        std::count(gases.begin(), gases.end(), gas) == 0)
      errors_.add(key + ".gas", fmt::format("no such gas; 'gases' has [{}]", fmt::join(gases, ", ")));
    require_once(key, {{"gas", gas}, {"species", entry.at("species")}});
    const Json* species = kinetic_species(key + ".species", entry.at("species"));
    if (species != nullptr && species->at("charge") == 0)
      errors_.add(key + ".species", "has no charge, and so no cross sections");
    for (const auto& [field, sign] :
         {std::pair("ions", 1), std::pair("negative_ions", -1), std::pair("electrons", -1)}) {
      if (!entry.contains(field)) continue;
      if (species != nullptr && !read_species(deck_, *species).is_electron_like())
        return errors_.add(child_key(key, field),
                           "ionization and attachment by ions are not modelled, only by electrons; leave this key out");
      product(child_key(key, field), entry[field], sign, species);
    }
  }

  void product(const std::string& key, const std::string& name, int sign, const Json* parent) {
    constexpr double most_each = 1000;
    const Json* species = kinetic_species(key, name);
    if (species == nullptr || parent == nullptr) return;
    const auto weight = [&](const Json& of) {
      return of.at("density").get<double>() / read_species(deck_, of).particles_per_cell;
    };
    if (species->at("charge").get<double>() != -sign * parent->at("charge").get<double>())
      errors_.add(key, fmt::format("'{}' must have the charge {:g}, or else charge would be lost", name,
                                   -sign * parent->at("charge").get<double>()));
    else if (weight(*species) == 0)
      errors_.add(key,
                  fmt::format("'{}' have the density 0, and so no weight; give them one, with 'ambient: false'", name));
    else if (weight(*parent) > most_each * weight(*species))
      errors_.add(
          key, fmt::format(
                   "each collision would make over {} of '{}'; give them a higher density or fewer particles_per_cell",
                   most_each, name));
  }

  void coulomb(const std::string& key, const Json& entry) {
    if (!entry.contains("coulomb")) return;
    auto names = entry["coulomb"].get<std::array<std::string, 2>>();
    bool is_cold = true;
    for (const std::string& name : names) {
      const Json* species = kinetic_species(key + ".coulomb", name);
      if (species == nullptr) return;
      is_cold = is_cold && read_species(deck_, *species).thermal_energy() == 0;
    }
    if (is_cold && !entry.contains("logarithm"))
      errors_.add(key + ".logarithm", "missing; it cannot be worked out for species that start cold");
    std::sort(names.begin(), names.end());
    require_once(key, names);
  }

  std::set<std::string> seen_;
};

}  // namespace

void apply_collision_rules(const Json& deck, DeckErrors& errors) { CollisionRules(deck, errors).apply(); }

}  // namespace tuisku
