#include "src/deck/rules/rules.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "src/deck/columns.hpp"
#include "src/deck/read.hpp"
#include "src/deck/rules/rule_set.hpp"
#include "src/deck/validity/scales.hpp"

namespace tuisku {
namespace {

constexpr std::array<char, 3> axis_names{'x', 'y', 'z'};

class Rules : public RuleSet {
 public:
  Rules(const Json& deck, DeckErrors& errors) : RuleSet(deck, errors) {}

  void of_structure() {
    for (const auto rule : {&Rules::paired_walls, &Rules::far_walls, &Rules::outputs, &Rules::unit_cells,
                            &Rules::solver, &Rules::watched_targets})
      attempt([&] { (this->*rule)(); });
    for_each("species", {&Rules::model, &Rules::perturbation, &Rules::places});
    for_each("conductors", {&Rules::name, &Rules::any_shape, &Rules::potential});
    for_each("dielectrics", {&Rules::name, &Rules::closed_shape});
  }

  void of_time() {
    for (const auto rule : {&Rules::stable_step, &Rules::averaging}) attempt([&] { (this->*rule)(); });
    for_each("species", {&Rules::speeds});
    for_each("checks", {&Rules::check});
    attempt([&] { phases(); });
  }

 private:
  [[nodiscard]] int cells(int axis) const { return deck_.at("grid").at("cells").at(axis); }
  [[nodiscard]] double dt() const { return deck_.at("time").at("dt"); }
  [[nodiscard]] std::int64_t steps() const { return deck_.at("time").at("steps"); }

  void paired_walls() {
    for (int wall = 0; wall < wall_count; ++wall)
      if (wall_of(deck_, wall).is_object() && wall_of(deck_, wall ^ 1) == "periodic")
        errors_.add("walls." + wall_names[wall],
                    fmt::format("the opposite wall is periodic; set '{}' too", wall_names[wall ^ 1]));
  }

  void far_walls() {
    const auto is_far = [&](int wall) { return read_wall(deck_, wall).is_far; };
    if (!is_far(0) && !is_far(1) && !is_far(2) && !is_far(3) && !is_far(4) && !is_far(5)) return;
    const auto is_ambient = [](const Json& species) {
      return species.value("ambient", true) && species.at("density") > 0;
    };
    const bool has_plasma = std::any_of(deck_.at("species").begin(), deck_.at("species").end(), is_ambient);
    for (int wall = 0; wall < wall_count; ++wall) {
      const std::string &name = wall_names[wall],
                        key = "walls." + (deck_["walls"].contains(name) ? name : name.substr(0, 1));
      if (wall % 2 == 1 && key.size() == 7 && !deck_["walls"].contains(wall_names[wall - 1])) continue;  // said already
      const WallSettings own = read_wall(deck_, wall);
      if (!own.is_far && (own.potential || own.particles != ParticleWall::reflect || !is_far(wall ^ 1)))
        errors_.add(key,
                    "must be far too, or be a plane of symmetry opposite a far wall, with 'particles: reflect' and "
                    "no potential; far walls surround a body in 3D");
      else if (own.is_far && own.particles != ParticleWall::open &&
               (has_plasma || own.particles == ParticleWall::reflect))
        errors_.add(key, "is far, so the plasma goes on beyond it; give it 'particles: open'");
      else if (own.is_far && wall_of(deck_, wall).contains("material"))
        errors_.add(key + ".material", "is on a far wall, which is no surface");
    }
    if (deck_.at("array").get<Int3>() != Int3{1, 1, 1})
      errors_.add("array",
                  "fills the box with bodies, and far walls need room around them; give the walls a potential");
    if (deck_.at("background") != "none")
      errors_.add("background", "would end at the far walls; add a species of the opposite charge in its place");
  }

  void stable_step() {
    if (deck_.at("scheme") != "explicit") return;
    double squared = 0;
    for (const Json& species : deck_.at("species")) squared += read_species(deck_, species).plasma_frequency_squared;
    if (std::any_of(deck_["species"].begin(), deck_["species"].end(), is_boltzmann))
      squared = already_wrong_ ? 0 : std::pow(Scales(read_settings(deck_)).highest_frequency, 2);
    if (std::sqrt(squared) * dt() > 2)
      errors_.add("time.dt", fmt::format("ω_p dt is {:.3g}, and the explicit scheme is unstable above the limit of "
                                         "2; use 'scheme: implicit', or a dt under {:.3g}",
                                         std::sqrt(squared) * dt(), 2 / std::sqrt(squared)));
  }

  void averaging() {
    if (deck_.at("time").value("average_from", std::int64_t{0}) > steps() && !deck_.at("checks").empty())
      errors_.add("time.average_from", fmt::format("lies past the last step, {}", steps()));
  }

  void outputs() {
    if (deck_.at("output").value("directory", "x").empty()) errors_.add("output.directory", "is empty");
  }

  void unit_cells() {
    for (int a = 0; a < 3; ++a)
      if (const int unit_cells = deck_.at("array").at(a);
          cells(a) % unit_cells != 0 || (unit_cells > 1 && cells(a) < 2 * unit_cells))
        errors_.add("array",
                    fmt::format("cannot divide the {} cells along {} into {} equal unit cells of two cells or more",
                                cells(a), axis_names[a], unit_cells));
  }

  void solver() {
    if (deck_.at("solver").value("tolerance", 0.0) >= 1)
      errors_.add("solver.tolerance", "must be under 1: it is relative to the right-hand side");
  }

  void watched_targets() {
    const Json& time = deck_.at("time");
    std::vector<std::string> targets = names_of_bodies(deck_);
    bool by_default = !targets.empty();
    for (int wall = 0; wall < wall_count; ++wall) {
      const ParticleWall kind = read_wall(deck_, wall).particles;
      if (kind == ParticleWall::absorb || kind == ParticleWall::open) targets.push_back(wall_names[wall]);
      by_default = by_default || kind == ParticleWall::absorb;
    }
    if (time.contains("settle_to") && (deck_.at("species").empty() || !(by_default || time.contains("settle_on"))))
      errors_.add("time.settle_to", "needs a current to watch: a species, and a conductor or an absorbing wall");
    for (const auto& [section, key] : {std::pair("time", "settle_on"), std::pair("output", "impacts")})
      for (const std::string& name : deck_.at(section).value(key, std::vector<std::string>()))
        if (std::count(targets.begin(), targets.end(), name) == 0)
          errors_.add(child_key(section, key),
                      fmt::format("'{}' is no conductor, nor a wall that absorbs; those are [{}]", name,
                                  fmt::join(targets, ", ")));
    for (const std::string& name : deck_.at("output").value("forces", std::vector<std::string>()))
      if (!deck_.at("conductors").contains(name))
        errors_.add("output.forces", fmt::format("'{}' is no conductor; those are [{}]", name,
                                                 fmt::join(keys_of(deck_.at("conductors")), ", ")));
  }

  void model(const std::string& key, const Json& species) {
    if (species.value("ambient", true) && !species.contains("temperature"))
      errors_.add(key + ".temperature",
                  "missing; expected a number, 0 or more; or a list of 3, each a number, 0 or more");
    if (!species.value("ambient", true) && species.contains("kappa"))
      errors_.add(key + ".kappa", "has no meaning with 'ambient: false', since surfaces emit Maxwellians");
    if (!is_boltzmann(species)) return;
    const auto require = [&](bool holds, const char* field, const char* what) {
      if (!holds) errors_.add(child_key(key, field), fmt::format("{}, with 'model: boltzmann'", what));
    };
    require(species.value("ambient", true), "ambient", "must be true");
    const Json& temperature = species.at("temperature");
    require(!temperature.is_array() && temperature.get<double>() > 0, "temperature", "must be one number above 0");
    require(species.at("charge").get<double>() != 0, "charge", "must not be 0");
    require(species.at("fill"), "fill", "must be true");
    require(!species.contains("kappa"), "kappa", "is not possible");
    require(!species.contains("perturbation"), "perturbation", "has no meaning");
    require(read_species(deck_, species).speedup == 1, "speedup", "has no meaning");
  }

  void speeds(const std::string& key, const Json& species) {
    const SpeciesSettings values = read_species(deck_, species);
    if (values.boltzmann) return;
    const bool si = deck_.at("units") == "si";
    const auto test = [&](const char* field, const char* what, const Real3& speed, const char* hint) {
      for (int a = 0; a < 3; ++a) {
        const double boxes = std::abs(speed[a]) * dt() / deck_.at("grid").at("size").at(a).get<double>();
        if (cells(a) == 1 || boxes <= 1) continue;
        return errors_.add(child_key(key, field),
                           fmt::format("{} crosses the box {:.3g} times in one step along {}; check {}the units: {}",
                                       what, boxes, axis_names[a], values.speedup > 1 ? "the speedup and " : "",
                                       si ? hint : "dt, size and speeds must all be normalized"));
      }
    };
    test("temperature", "the thermal speed", values.thermal_speed,
         "temperature is in eV and not K, mass in electron masses, dt in s and size in m, unless 'units: normalized'");
    test("drift", "the drift", values.drift, "drift is in m/s, dt in s and size in m, unless 'units: normalized'");
  }

  void perturbation(const std::string& key, const Json& species) {
    if (!species.contains("perturbation")) return;
    const auto mode = species["perturbation"].at("mode").get<Int3>();
    if (mode == Int3{}) errors_.add(key + ".perturbation.mode", "is zero; give the waves per box along each axis");
    for (int a = 0; a < 3; ++a)
      if (2 * std::abs(mode[a]) > cells(a))
        errors_.add(key + ".perturbation.mode", fmt::format("{} waves along {} need at least {} cells", mode[a],
                                                            axis_names[a], 2 * std::abs(mode[a])));
  }

  void places(const std::string& key, const Json& species) {
    if (!shares_places(deck_, species)) return;
    const std::string name = species["same_places_as"], setting = key + ".same_places_as";
    const Json& all = deck_.at("species");
    if (!all.contains(name))
      return errors_.add(setting, fmt::format("no such species; the nearest is '{}'", nearest(name, keys_of(all))));
    if (all[name].contains("same_places_as"))
      return errors_.add(setting, fmt::format("'{}' has this key too; name a species that does not", name));
    for (const char* shared : {"particles_per_cell", "loading"})
      if (species.at(shared) != all[name].at(shared))
        errors_.add(setting, fmt::format("needs the {} of '{}', which is {}", shared, name, all[name][shared].dump()));
  }

  void name(const std::string& key, const Json& /*body*/) {
    if (std::count(wall_names.begin(), wall_names.end(), key.substr(key.find('.') + 1)) > 0)
      errors_.add(key, "is a wall's name; choose another");
  }
  void any_shape(const std::string& key, const Json& body) { shape(key, body, shape_names); }
  void closed_shape(const std::string& key, const Json& body) { shape(key, body, closed_shape_names); }

  void potential(const std::string& key, const Json& conductor) {
    const Json& conductors = deck_.at("conductors");
    const Json* setting = &conductor.at("potential");
    for (std::size_t links = 0; setting->contains("relative_to"); ++links) {
      const std::string other = setting->at("relative_to");
      if (links > conductors.size())
        return errors_.add(key + ".potential.relative_to",
                           "leads round in a circle; one conductor must be fixed or floating");
      if (!conductors.contains(other)) {
        if (links == 0)
          errors_.add(key + ".potential.relative_to",
                      fmt::format("no such conductor; the nearest is '{}'", nearest(other, keys_of(conductors))));
        return;
      }
      setting = &conductors[other].at("potential");
    }
  }

  void phases() {
    const Json& output = deck_.at("output");
    if (output.contains("distributions_within") && !output.contains("phases"))
      errors_.add("output.distributions_within", "needs output.phases, which writes the distributions");
    if (output.value("phases", 0) <= 1 || already_wrong_) return;
    if (const double steps = read_settings(deck_).drive_period() / dt(); steps < output["phases"].get<double>())
      errors_.add("output.phases", steps == 0 ? "must be 1, since no potential is a sine or a table that repeats"
                                              : fmt::format("is more than the {:.3g} steps of a cycle", steps));
  }

  /// Of a deck that has errors, only those that need no more than names.
  [[nodiscard]] std::vector<std::string> column_names() const {
    if (!already_wrong_) return names_of(history_columns(read_settings(deck_)));
    Settings settings{};
    for (const std::string& name : keys_of(deck_.at("species"))) settings.species.push_back({name});
    for (const std::string& name : keys_of(deck_.at("conductors"))) settings.conductors.push_back({name});
    for (const std::string& name : keys_of(deck_.value("dielectrics", Json::object())))
      settings.dielectrics.push_back({name});
    for (int wall = 0; wall < wall_count; ++wall) settings.walls[wall] = read_wall(deck_, wall);
    settings.output.moments = deck_.at("output").value("moments", false);
    return names_of(history_columns(settings));
  }

  void check(const std::string& key, const Json& check) {
    const std::vector<std::string> columns = column_names();
    for (const char* field : {"of", "minus"}) {
      if (!check.contains(field)) continue;
      const std::string column = check[field];
      bool may_be_unlisted = false;
      for (const char* part : {".emitted.", ".power.", ".circuit_", ".surface_", "_rate.", "_power", ".leak_"})
        may_be_unlisted = may_be_unlisted || (already_wrong_ && column.find(part) != std::string::npos);
      if (std::count(columns.begin(), columns.end(), column) == 0 && !may_be_unlisted)
        errors_.add(child_key(key, field),
                    fmt::format("not a column of the history; the nearest is '{}'", nearest(column, columns)));
    }
    const double end = double(steps()) * dt() * (1 + 1e-9);
    if (check.value("from", 0.0) > check.value("to", end) || check.value("to", end) > end)
      errors_.add(key, fmt::format("'from' and 'to' are times, in that order, within the run's {:.6g}; to run "
                                   "without checks, pass --set 'checks=[]'",
                                   end));
  }
};

}  // namespace

void apply_structure_rules(const Json& deck, DeckErrors& errors) {
  Rules(deck, errors).of_structure();
  apply_surface_rules(deck, errors);
  apply_collision_rules(deck, errors);
  apply_device_rules(deck, errors);
}

void apply_time_rules(const Json& deck, DeckErrors& errors) { Rules(deck, errors).of_time(); }

}  // namespace tuisku
