#include "src/sim/numerics.hpp"

#include "physics/tuned.hpp"
#include "src/deck/validity/wires.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {
namespace {

/// Cells a step, at the thermal or the sound speed.
double thermal_cells(const SpeciesSetup& species, const Mesh& mesh) {
  if (species.fluid) return 0;
  return std::max(largest(species.population.thermal_speed * mesh.inverse_h()),
                  species.sound_speed * largest(mesh.inverse_h()));
}

double drift_cells(const SpeciesSetup& species, const Mesh& mesh) {
  return largest(species.population.drift * mesh.inverse_h());
}

// One kick serves a species that takes many steps to cross a sheath, which is a cell or a few Debye lengths thick.
// An emitted one may turn back within a step, however slow it is, and only an orbit finds a thin wire. Without an open
// wall, electrons meet the same sheaths again and again, and the small errors of a sheath under a cell thick add up to
// heat.
bool needs_orbits(const SpeciesSetup& species, const Problem& problem) {
  const double debye = problem.scales.debye_length,
               speed = std::max(thermal_cells(species, problem.mesh), drift_cells(species, problem.mesh));
  if (!problem.walls.any_open() && debye > 0 && debye < tuned::confined_debye_length &&
      speed > tuned::confined_orbit_speed * debye)
    return true;
  return species.is_emitted || problem.has_wires ||
         speed > std::max(tuned::orbit_speed * std::min(debye, 1.0), tuned::orbit_least_speed);
}

// An open wall is a window on the undisturbed plasma, unless another such window is at another potential.
bool has_sheath(const Problem& problem, int wall) {
  const WallSetup& walls = problem.walls;
  if (!problem.mesh.fixed(wall) || !walls.absorbs(wall)) return false;
  bool differs = !walls.is_open(wall);
  for (int other = 0; other < wall_count; ++other)
    differs =
        differs || (problem.mesh.fixed(other) && walls.is_open(other) &&
                    (walls.potentials[other] != walls.potentials[wall] || walls.drives[other] || walls.drives[wall]));
  return differs;
}

// The barrier at a conductor is Zσ, and σ answers to what was absorbed a step before. On coarse cells one step's
// current would overturn the barrier several times, so that it swings. It then follows only a share of a change at
// once. The answer is the thermal flux times the least Z.
double promptness(const Problem& problem) {
  const PlasmaScales& scales = problem.scales;
  const double cell = problem.mesh.longest_edge(), gain = 0.4 * tuned::least_sheet_term;
  return scales.debye_length > 0 ? 1 / (1 + gain * scales.plasma_frequency * cell / scales.debye_length) : 1;
}

BoundRule bound_rule(const Settings& deck, const Problem& problem, int species) {
  const Real3& thermal = problem.species[species].population.thermal_speed;
  return {time_to_fall(deck, species).value_or(0) / deck.time.dt,
          tuned::wire_blur * std::sqrt(problem.scales.noise) * 2 * dot(thermal, thermal) / 3};
}

SheathPlan plan_sheath(const Settings& deck, const Problem& problem) {
  const Mesh& mesh = problem.mesh;
  SheathPlan sheath;
  sheath.orbits.resize(problem.species.size());
  bool any = problem.has_bodies();
  for (int wall = 0; wall < wall_count; ++wall) any = any || has_sheath(problem, wall);
  if (!any || problem.species.empty()) return sheath;

  // Between two walls alone, a surface drains the whole plasma, and the wall that feeds it has a sheath too.
  const bool is_slab = int(mesh.periodic(0)) + int(mesh.periodic(1)) + int(mesh.periodic(2)) == 2;
  for (int wall = 0; wall < wall_count; ++wall)
    sheath.on_wall[wall] = is_slab ? mesh.fixed(wall) && problem.walls.absorbs(wall) : has_sheath(problem, wall);
  const double edge = std::max(1.0, mesh.longest_edge());
  sheath.depth = std::clamp(tuned::sheath_cells * edge + tuned::sheath_debye_lengths * problem.scales.debye_length,
                            tuned::sheath_least_cells * edge, tuned::sheath_most_cells * edge);
  if (problem.has_wires) sheath.wire_depth = std::min(sheath.depth, tuned::wire_cells * edge);
  double cells = 0;
  for (std::size_t s = 0; s < problem.species.size(); ++s) {
    const SpeciesSetup& species = problem.species[s];
    cells = std::max(cells, tuned::reach_thermal_speeds * thermal_cells(species, mesh) + drift_cells(species, mesh));
    sheath.orbits[s] = int(needs_orbits(species, problem));
    if (problem.has_wires) sheath.bound_rules.push_back(bound_rule(deck, problem, int(s)));
  }
  sheath.reach = int(std::min(cells + 2, tuned::reach_most_cells));
  sheath.promptness = promptness(problem);
  return sheath;
}

GaussMethod gauss_method(const Settings& deck, const Problem& problem) {
  if (!problem.deposit.implicit || deck.solver.gauss_every == 0 || problem.species.empty()) return GaussMethod::none;
  if (!problem.is_open()) return GaussMethod::shift;
  const bool is_quiet = problem.scales.noise < tuned::gauss_slight_noise && problem.scales.plasma_frequency < 1;
  return problem.has_fluids || is_quiet ? GaussMethod::reset : GaussMethod::shift_and_reset;
}

// On coarse cells Zσ would take up a sheath's whole fall, and leave the grid no presheath: at 100 Debye lengths a cell,
// half of the Bohm current is then missing.
double stiffening(const Problem& problem) {
  if (!problem.has_fluids) return 1;
  return std::clamp(std::pow(tuned::stiff_from * problem.scales.debye_length, -2), 1.0, tuned::most_stiffening);
}

Json tuned_constants() {
  return {{"steady_steps", tuned::steady_steps},
          {"rough_tolerance", tuned::rough_tolerance},
          {"gauss_damping", tuned::gauss_damping},
          {"gauss_slight_noise", tuned::gauss_slight_noise},
          {"gauss_wall_share", tuned::gauss_wall_share},
          {"gauss_tolerance", tuned::gauss_tolerance},
          {"orbit_speed", tuned::orbit_speed},
          {"orbit_least_speed", tuned::orbit_least_speed},
          {"confined_debye_length", tuned::confined_debye_length},
          {"confined_orbit_speed", tuned::confined_orbit_speed},
          {"sheath_cells", tuned::sheath_cells},
          {"sheath_debye_lengths", tuned::sheath_debye_lengths},
          {"sheath_least_cells", tuned::sheath_least_cells},
          {"sheath_most_cells", tuned::sheath_most_cells},
          {"reach_thermal_speeds", tuned::reach_thermal_speeds},
          {"reach_most_cells", tuned::reach_most_cells},
          {"arc_bend", tuned::arc_bend},
          {"wire_cells", tuned::wire_cells},
          {"wire_arc", tuned::wire_arc},
          {"wire_blur", tuned::wire_blur},
          {"ripple_ratio", tuned::ripple_ratio},
          {"least_particles", tuned::least_particles},
          {"least_response", tuned::least_response},
          {"response_crossings", tuned::response_crossings},
          {"least_emission", tuned::least_emission},
          {"coating_caution", tuned::coating_caution},
          {"stiff_from", tuned::stiff_from},
          {"most_stiffening", tuned::most_stiffening},
          {"point_spacing", tuned::point_spacing},
          {"least_sheet_term", tuned::least_sheet_term},
          {"lloyd_rounds", tuned::lloyd_rounds},
          {"least_face_share", tuned::least_face_share}};
}

}  // namespace

Numerics choose_numerics(const Settings& deck, const Problem& problem) {
  const GaussMethod gauss = gauss_method(deck, problem);
  const bool resets_always = gauss == GaussMethod::reset && problem.has_fluids;
  return {deck.has_smooth_start(), gauss, resets_always ? 1 : deck.solver.gauss_every, plan_sheath(deck, problem),
          stiffening(problem)};
}

Json describe_numerics(const Settings& deck, const Problem& problem) {
  constexpr std::array<const char*, 4> corrections{"none", "shift", "reset", "shift and reset"};
  const Numerics& numerics = problem.numerics;
  Json species = Json::object();
  for (std::size_t s = 0; s < problem.species.size(); ++s) {
    const SpeciesSetup& setup = problem.species[s];
    species[deck.species[s].name] = {{"orbits", numerics.sheath.orbits[s] != 0},
                                     {"weight", setup.fluid ? Json() : Json(setup.weight)},
                                     {"speedup", setup.speedup}};
    if (!numerics.sheath.bound_rules.empty())
      species[deck.species[s].name]["wires_take_bound"] = numerics.sheath.bound_rules[s].time_to_fall == 0;
  }
  return {{"start", numerics.has_smooth_start ? "smooth" : "particles"},
          {"gauss_correction", corrections[int(numerics.gauss)]},
          {"gauss_every", numerics.gauss_every},
          {"surface_fit", deck.solver.fits_charge ? "charge" : "potential"},
          {"surface_stiffening", numerics.stiffening},
          {"sheath_depth", numerics.sheath.depth * problem.units.length},
          {"sheath_reach", numerics.sheath.reach},
          {"barrier_promptness", numerics.sheath.promptness},
          {"noise", problem.scales.noise},
          {"species", species},
          {"constants", tuned_constants()}};
}

}  // namespace tuisku
