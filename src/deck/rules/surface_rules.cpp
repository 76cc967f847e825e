#include <fmt/ranges.h>

#include "src/deck/data/materials.hpp"
#include "src/deck/read.hpp"
#include "src/deck/rules/rule_set.hpp"
#include "src/deck/rules/rules.hpp"

namespace tuisku {
namespace {

class SurfaceRules : public RuleSet {
 public:
  SurfaceRules(const Json& deck, DeckErrors& errors) : RuleSet(deck, errors) {}

  void apply() {
    for_each("walls", {&SurfaceRules::drive, &SurfaceRules::material_name});
    for_each("conductors", {&SurfaceRules::drive, &SurfaceRules::material_name, &SurfaceRules::coating});
    for_each("dielectrics", {&SurfaceRules::material_name});
    for_each("materials", {&SurfaceRules::photo, &SurfaceRules::secondaries});
    attempt([&] {
      if (deck_.contains("sunlight") && deck_["sunlight"].at("direction").get<Real3>() == Real3{})
        errors_.add("sunlight.direction", "is zero; give the way that the light travels");
    });
  }

 private:
  void drive(const std::string& key, const Json& surface) {
    if (surface.contains("potential") && !is_floating(surface["potential"]))
      waveform(key + ".potential", source_of(surface["potential"]));
  }

  void material_name(const std::string& key, const Json& surface) {
    if (!surface.contains("material")) return;
    const std::string name = surface["material"], setting = key + ".material";
    if (surface.value("particles", "") == "reflect")
      errors_.add(setting, "is on a wall that reflects, and only one that absorbs can emit");
    std::vector<std::string> known = keys_of(deck_.value("materials", Json::object()));
    if (std::count(known.begin(), known.end(), name) > 0) return;
    known.insert(known.end(), built_in_materials.begin(), built_in_materials.end());
    if (std::count(known.begin(), known.end(), name) == 0)
      return errors_.add(setting, fmt::format("no such material; the nearest is '{}', and those built in are {}",
                                              nearest(name, known), fmt::join(built_in_materials, ", ")));
    std::vector<SpeciesSettings> species;
    for (const Json& entry : deck_.at("species")) species.push_back(read_species(deck_, entry));
    if (!emitted_electrons(species))
      errors_.add(setting, fmt::format("'{}' emits electrons, and the deck has no kinetic species of charge -1 and "
                                       "mass 1; add one with 'ambient: false'",
                                       name));
  }

  void coating(const std::string& key, const Json& conductor) {
    if (conductor.contains("coating") && deck_.at("array").get<Int3>() != Int3{1, 1, 1})
      errors_.add(key + ".coating", "is not possible in an array, whose copies share their points; list the bodies");
  }

  void photo(const std::string& key, const Json& material) {
    if (!material.contains("photo")) return;
    if (const Json* species = weighted_species(key + ".photo.species", material["photo"].at("species"));
        species != nullptr && species->at("charge") == 0)
      errors_.add(key + ".photo.species", "has no charge, and so carries no current");
  }

  void secondaries(const std::string& key, const Json& material) {
    for (const char* kind : {"secondary", "backscatter"}) {
      const Json rules = material.value(kind, Json::array());
      for (const auto& entry : rules.items())
        attempt([&] { secondary(fmt::format("{}.{}.{}", key, kind, entry.key()), entry.value()); });
    }
  }

  void secondary(const std::string& key, const Json& rule) {
    kinetic_species(key + ".from", rule.at("from"));
    weighted_species(key + ".species", rule.at("species"));
    if (rule.contains("by_angle")) require_rising(key + ".by_angle", rule["by_angle"], "angles");
    const Json& yield = rule.at("yield");
    if (yield.is_array()) require_rising(key + ".yield", yield, "energies");
    if (!yield.contains("range")) return;
    const auto [r1, n1, r2, n2] = yield["range"].get<std::array<double, 4>>();
    const Json& reference = deck_.at("reference").at("temperature");
    const double kev = yield.at("at").get<double>() * (deck_.at("units") == "si" ? 1 : reference.get<double>()) / 1000;
    const ElectronRange range{r1, n1, r2, n2};
    if (!(range.depth(1.001 * kev) > 1.00101 * range.depth(kev)))
      errors_.add(key + ".yield",
                  "has no peak at that energy, since the range grows too slowly there; 'at' is in the "
                  "unit of temperatures, and 'range' for energies in keV");
  }
};

}  // namespace

void apply_surface_rules(const Json& deck, DeckErrors& errors) { SurfaceRules(deck, errors).apply(); }

}  // namespace tuisku
