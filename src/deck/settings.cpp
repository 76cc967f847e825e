#include "src/deck/settings.hpp"

#include <set>

namespace tuisku {

bool MaterialSettings::emits(int species) const {
  return (photo && photo->species == species) ||
         std::any_of(secondaries.begin(), secondaries.end(),
                     [=](const SecondarySettings& rule) { return rule.species == species; });
}

std::vector<int> Settings::targets() const {
  std::vector<int> all;
  for (int target = wall_count; target < dielectric_target(int(dielectrics.size())); ++target) all.push_back(target);
  for (int wall = 0; wall < wall_count; ++wall)
    if (!walls[wall].periodic()) all.push_back(wall);
  return all;
}

const MaterialSettings* Settings::material_of(int target) const {
  const std::optional<int> number = target >= dielectric_target(0) ? dielectrics[target - dielectric_target(0)].material
                                    : target < wall_count          ? walls[target].material
                                                                   : conductors[target - wall_count].material;
  return number ? &materials[*number] : nullptr;
}

bool Settings::emits(int target, int kind) const {
  const MaterialSettings* material = material_of(target);
  return (material != nullptr && material->emits(kind)) ||
         std::any_of(surface_sources.begin(), surface_sources.end(),
                     [=](const SurfaceSource& source) { return source.target == target && source.species == kind; });
}

const Waveform* Settings::metered_source(int target) const {
  if (target >= wall_count) {
    const ConductorSettings* conductor = conductor_of(target);
    return conductor != nullptr && conductor->metered ? &conductor->bias : nullptr;
  }
  const std::optional<Waveform>& drive = walls[target].drive;
  return drive ? &*drive : nullptr;
}

// The noise of a benchmark's quiet start is part of its work.
bool Settings::has_smooth_start() const {
  return std::all_of(species.begin(), species.end(), [&](const SpeciesSettings& s) {
    return !s.is_loaded() || !s.fill || s.loading == Loading::even || (s.loading == Loading::quiet && !is_benchmark);
  });
}

double Settings::drive_period() const {
  double longest = 0;
  for (const int target : targets())
    if (const Waveform* source = metered_source(target)) longest = std::max(longest, source->longest_period());
  for (const SurfaceSource& source : surface_sources) longest = std::max(longest, source.current.longest_period());
  for (const VolumeSource& source : volume_sources) longest = std::max(longest, source.rate.longest_period());
  return longest;
}

Real3 Settings::motional_field() const {
  std::optional<Real3> flow;
  for (const SpeciesSettings& own : species) {
    if (own.density == 0) continue;
    const Real3 drift = (1 / own.speedup) * own.drift;
    if (norm(drift - flow.value_or(drift)) > 1e-6 * norm(drift)) return {};
    flow = drift;
  }
  return has_open_wall() ? Real3{} - cross(flow.value_or(Real3{}), magnetic_field) : Real3{};
}

std::optional<double> Settings::plasma_potential() const {
  std::set<double> potentials;
  if (has_boltzmann()) potentials.insert(0);
  for (const WallSettings& wall : walls) {
    if (wall.particles != ParticleWall::open || !wall.potential) continue;
    if (wall.drive) return std::nullopt;
    potentials.insert(*wall.potential);
  }
  if (potentials.size() != 1 || (electric_field != Real3{} && !is_field_motional())) return std::nullopt;
  return *potentials.begin();
}

}  // namespace tuisku
