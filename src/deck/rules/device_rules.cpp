#include <fmt/ranges.h>

#include <set>

#include "src/deck/read.hpp"
#include "src/deck/rules/rule_set.hpp"
#include "src/deck/rules/rules.hpp"

namespace tuisku {
namespace {

class DeviceRules : public RuleSet {
 public:
  DeviceRules(const Json& deck, DeckErrors& errors) : RuleSet(deck, errors) {}

  void apply() {
    for_each("magnetic_field", {&DeviceRules::magnet});
    for_each("dielectrics", {&DeviceRules::dielectric});
    for_each("sources", {&DeviceRules::surface_source, &DeviceRules::volume_source});
    for_each("species", {&DeviceRules::profile});
    for_each("conductors", {&DeviceRules::initial_potential});
  }

 private:
  void magnet(const std::string& key, const Json& part) {
    if (part.contains("coil") && part["coil"].at("axis").get<Real3>() == Real3{})
      errors_.add(key + ".coil.axis", "is zero");
  }

  void dielectric(const std::string& key, const Json& /*entry*/) {
    if (deck_.at("conductors").contains(key.substr(key.find('.') + 1)))
      errors_.add(key, "is a conductor's name; choose another");
    if (deck_.at("array").get<Int3>() != Int3{1, 1, 1})
      errors_.add(key, "is not possible in an array; list the bodies");
    for (const auto& [name, species] : deck_.at("species").items())
      if (is_boltzmann(species))
        errors_.add(key, fmt::format("is charged only by particles, and '{}' have no particles, with 'model: "
                                     "boltzmann'; use 'model: kinetic'",
                                     name));
  }

  void strength(const std::string& key, const Json& value) {
    waveform(key, value);
    if (!already_wrong_ && errors_.empty() && read_waveform(value).bounds()[1] <= 0 && value != 0)
      errors_.add(key, "is never above 0; give its magnitude, whatever the species' charge");
  }

  void surface_source(const std::string& key, const Json& source) {
    if (!source.contains("from")) return;
    if (const Json* species = weighted_species(key + ".species", source.at("species"));
        species != nullptr && species->at("charge") == 0)
      errors_.add(key + ".species", "has no charge, and so carries no current");
    strength(key + ".current", source.at("current"));
    std::vector<std::string> surfaces = keys_of(deck_.at("conductors"));
    for (int wall = 0; wall < wall_count; ++wall)
      if (const WallSettings own = read_wall(deck_, wall);
          !own.is_far && (own.particles == ParticleWall::absorb || own.particles == ParticleWall::open))
        surfaces.push_back(wall_names[wall]);
    if (const std::string name = source["from"]; std::count(surfaces.begin(), surfaces.end(), name) == 0)
      errors_.add(key + ".from", fmt::format("'{}' is no conductor, nor a wall that absorbs; those are [{}]", name,
                                             fmt::join(surfaces, ", ")));
  }

  // A Boltzmann species in the list is passed over, so that one `--set` can change a species' model.
  void volume_source(const std::string& key, const Json& source) {
    if (!source.contains("within")) return;
    const std::vector<std::string> names = names_in(source.at("species"));
    const auto is_passed_over = [&](const std::string& name) {
      return is_boltzmann(deck_.at("species").value(name, Json::object()));
    };
    const bool has_none = std::all_of(names.begin(), names.end(), is_passed_over);
    for (const std::string& name : names)
      if (has_none || !is_passed_over(name)) weighted_species(key + ".species", name);
    if (std::set(names.begin(), names.end()).size() < names.size()) errors_.add(key + ".species", "has a name twice");
    shape(key + ".within", source["within"], closed_shape_names);
    strength(key + ".rate", source.at("rate"));
  }

  void profile(const std::string& key, const Json& species) {
    if (shares_places(deck_, species) &&
        species.value("profile", "") !=
            deck_.at("species").at(species["same_places_as"].get<std::string>()).value("profile", ""))
      errors_.add(key + ".same_places_as", "needs the same profile as that species");
    if (!species.contains("profile")) return;
    if (is_boltzmann(species))
      errors_.add(key + ".profile", "is not possible, with 'model: boltzmann', whose density follows the potential");
    if (!species.value("ambient", true)) errors_.add(key + ".profile", "has no meaning with 'ambient: false'");
    if (species.contains("perturbation"))
      errors_.add(key + ".perturbation", "is given beside a profile; put it into that");
  }

  void initial_potential(const std::string& key, const Json& conductor) {
    const Json& potential = conductor.at("potential");
    if (potential.contains("floating") && !potential["floating"].get<bool>())
      errors_.add(key + ".potential.floating", "must be true; or else give a potential");
    if (potential.contains("source") && potential.contains("initial") && !potential.contains("capacitance") &&
        potential.value("resistance", 0.0) == 0)
      errors_.add(key + ".potential.initial",
                  "needs 'floating: true', a resistance or a capacitance; without them the source sets the potential");
  }
};

}  // namespace

void apply_device_rules(const Json& deck, DeckErrors& errors) { DeviceRules(deck, errors).apply(); }

}  // namespace tuisku
