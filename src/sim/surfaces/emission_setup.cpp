#include "src/sim/surfaces/emission_setup.hpp"

#include "src/sim/problem.hpp"

namespace tuisku {
namespace {

double thermal_speed_at(double temperature, const SpeciesSetup& species) {
  return std::sqrt(temperature / species.volts_per_variance);
}

std::vector<SecondaryRule> rules_of(const MaterialSettings& material, const Problem& problem, Rows& rows) {
  const auto add_rows = [&](const Rows& more) {
    rows.insert(rows.end(), more.begin(), more.end());
    return RowRange{int(rows.size() - more.size()), int(more.size())};
  };
  std::vector<SecondaryRule> rules;
  for (const SecondarySettings& rule : material.secondaries) {
    const SpeciesSetup& in = problem.species[rule.from];
    const SpeciesSetup& out = problem.species[rule.species];
    const double per_impact = in.weight > 0 ? in.weight / in.speedup / (out.weight / out.speedup) : 0;
    rules.push_back({rule.yield, add_rows(rule.by_energy), add_rows(rule.by_angle), rule.species, per_impact,
                     in.volts_per_variance / 2, thermal_speed_at(rule.temperature, out),
                     std::sqrt(rule.energy_share * in.volts_per_variance / out.volts_per_variance)});
  }
  return rules;
}

}  // namespace

void add_emission(const Settings& deck, Problem& problem) {
  if ((deck.materials.empty() && deck.surface_sources.empty()) || deck.species.empty()) return;
  EmissionSetup emission{Random(deck.seed).branch(~std::uint64_t{0}),
                         deck.sunlight ? deck.sunlight->direction : Real3{}};
  std::vector<std::vector<SecondaryRule>> by_material;
  by_material.reserve(deck.materials.size());
  for (const MaterialSettings& material : deck.materials)
    by_material.push_back(rules_of(material, problem, emission.rows));

  const Units& units = problem.units;
  const double intensity = deck.sunlight ? deck.sunlight->intensity : 0;
  for (int target = 0; target < deck.dielectric_target(int(deck.dielectrics.size())); ++target) {
    const MaterialSettings* material = deck.material_of(target);
    std::optional<PhotoSetup>& setup = emission.photo.emplace_back();
    if (material != nullptr && material->photo) {
      const PhotoSettings& photo = *material->photo;
      const SpeciesSetup& species = problem.species[photo.species];
      const double current = intensity * photo.current * units.length * units.length / units.current();
      const double speed = thermal_speed_at(photo.temperature, species);
      if (current > 0) setup = {photo.species, current / std::abs(species.absorbed_charge), speed};
    }
    for (int from = 0; from < int(deck.species.size()); ++from) {
      emission.first_rule.push_back(int(emission.rules.size()));
      for (std::size_t r = 0; material != nullptr && r < material->secondaries.size(); ++r)
        if (material->secondaries[r].from == from)
          emission.rules.push_back(by_material[material - deck.materials.data()][r]);
    }
  }
  emission.first_rule.push_back(int(emission.rules.size()));
  for (SpeciesSetup& species : problem.species) species.population.has_tags = true;
  problem.emission = std::move(emission);
}

}  // namespace tuisku
