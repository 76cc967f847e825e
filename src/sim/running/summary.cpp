#include "src/sim/running/summary.hpp"

#include "src/io/hdf5/hdf5.hpp"

namespace tuisku {
namespace {

/// What follows a number in the deck's units.
struct UnitNames {
  const char *length, *time, *current, *potential;
};

UnitNames unit_names(const Settings& deck) {
  return deck.si_units ? UnitNames{" m", " s", " A", " V"} : UnitNames{" λ₀", "/ω₀", " e n₀ λ₀³ ω₀", " kT₀/e"};
}

/// Currents need about this long to settle.
void print_transit(const Log& log, const Settings& deck, const Problem& problem) {
  const Real3 active = problem.mesh.active(), size = problem.mesh.size() * active;
  double longest = 0;
  std::string slowest;
  for (std::size_t s = 0; s < deck.species.size(); ++s) {
    const Population& population = problem.species[s].population;
    const Real3 thermal = population.thermal_speed * active;
    const double speed = std::hypot(norm(population.drift * active), largest(thermal));
    const double steps = largest(size) / speed;
    if (speed == 0 || population.per_cell == 0 || steps <= longest) continue;
    longest = steps;
    slowest = deck.species[s].name;
  }
  if (longest > 0)
    log.line("  transit     {}, the slowest, cross the box in {:.3g}{}, or {:.0f} steps; the run is {:.2g} of that",
             slowest, longest * problem.units.time, unit_names(deck).time, longest, double(problem.steps) / longest);
}

void print_output(const Log& log, const Settings& deck) {
  const auto& output = deck.output;
  std::vector<std::string> files;
  const std::pair<const char*, std::int64_t> kinds[]{
      {"fields", output.fields_every}, {"particles", output.particles_every}, {"checkpoint", output.checkpoint_every}};
  for (const auto& [kind, every] : kinds)
    if (every > 0) files.push_back(fmt::format("{} every {}", kind, every));
  const char* manner = !hdf5_is_parallel() ? "; this HDF5 is serial, so ranks write in turn"
                                           : (output.collective ? "" : "; ranks write in turn");
  if (!files.empty()) log.line("  output      {} steps{}", fmt::join(files, ", "), manner);
}

void print_growth(const Log& log, const GrowthSummary& growth, bool has_conductors) {
  if (has_conductors && (growth.conductor_scale != 1 || growth.conductors_cramped))
    log.line("  growth      conductors are {:.3g} times their size{}", growth.conductor_scale,
             growth.conductors_cramped ? "; the box is too narrow for more, so each rank has less of C" : "");
  for (const std::string& name : growth.checks_left_out)
    log.line("  growth      the check '{}' is left out, since it has no scales_with", name);
}

void print_shortcuts(const Log& log, const Settings& deck) {
  std::vector<std::string> faster;
  for (const SpeciesSettings& species : deck.species)
    if (species.speedup > 1) faster.push_back(fmt::format("{} move {:g} times as fast", species.name, species.speedup));
  if (const double factor = deck.time.charging_speedup; factor > 1)
    faster.push_back(std::isfinite(factor) ? fmt::format("floating bodies charge up to {:g} times as fast", factor)
                                           : "floating bodies charge as fast as noise allows");
  if (!faster.empty())
    log.line("  speed-up    {}; transients are not physical, only the steady state is", fmt::join(faster, ", "));
  if (deck.time.settle_to)
    log.line("  end         once {} settled to {:g} %",
             deck.time.settle_on.size() == 1 ? deck.time.settle_on[0] + " has"
                                             : fmt::format("{} targets have", deck.time.settle_on.size()),
             100 * *deck.time.settle_to);
}

void print_collisions(const Log& log, const Settings& deck) {
  for (const GasCollisions& rule : deck.gas_collisions)
    log.line("  collisions  {} with {}: {} processes, tabulated up to {:.3g} eV", deck.species[rule.species].name,
             rule.gas, rule.tables->channels.size(), rule.tables->energies.back());
  for (const CoulombCollisions& pair : deck.coulomb)
    log.line("  collisions  {} with {}: ln Λ = {:.3g}", deck.species[pair.species[0]].name,
             deck.species[pair.species[1]].name, pair.logarithm);
}

void print_memory(const Log& log, const MemoryEstimate& memory, bool in_detail) {
  log.line("  memory      {} per rank at the peak", format_bytes(memory.total()));
  if (!in_detail) return;
  const std::pair<const char*, double> parts[]{
      {"particles", memory.particles},          {"particles changing tiles", memory.movers},
      {"grid and multigrid", memory.grid},      {"Krylov basis", memory.krylov},
      {"capacitance matrix", memory.matrix},    {"its set-up", memory.matrix_setup},
      {"conductors' surfaces", memory.surfaces}};
  for (const auto& [name, bytes] : parts) log.line("                {:<26}{:>9}", name, format_bytes(bytes));
}

void print_checkpoint(const Log& log, const CheckpointEstimate& checkpoint) {
  log.line("  checkpoint  about {} in {} file{}, for which {:.0f} s are allowed", format_bytes(checkpoint.bytes),
           checkpoint.files, checkpoint.files == 1 ? "" : "s", std::ceil(checkpoint.seconds));
}

std::string describe_conductor(const Settings& deck, const ConductorSet& set, int c) {
  std::string text =
      set.groups[c] < 0 ? "potential given" : (set.groups[c] < set.floating_groups() ? "floating" : "behind a circuit");
  if (const MaterialSettings* material = deck.material_of(conductor_target(c))) text += ", of " + material->name;
  return deck.conductors[c].coating ? text + ", coated" : text;
}

/// In the report the conductors' currents come first, then the walls', and then those of emission and circuits.
void print_means(const Log& log, const Settings& deck, const Report& report) {
  const UnitNames unit = unit_names(deck);
  if (report.settled.value_or(false))
    log.line("Settled to {:g} % at step {}.", 100 * deck.time.settle_to.value_or(0), report.steps);
  std::map<std::string, std::vector<std::string>> withheld;  // by the reason
  const auto print = [&](const MeanValue& value, const char* in) {
    if (!value.withheld.empty()) return withheld[value.withheld].push_back(value.name);
    log.line("{}: {:.4g} ± {:.2g}{}, on average after step {}", value.name, value.mean, value.error, in,
             report.average_from);
  };
  const std::vector<std::string>& watched = deck.time.settle_on;
  for (std::size_t n = 0; n < report.currents.size(); ++n) {
    const MeanValue& current = report.currents[n];
    const std::string wall = current.name.substr(0, current.name.find('.'));
    if (n < (deck.conductors.size() + deck.dielectrics.size()) * deck.species.size() ||
        n >= deck.targets().size() * deck.species.size() ||
        (deck.time.settle_to && std::count(watched.begin(), watched.end(), wall) > 0))
      print(current, unit.current);
  }
  for (const MeanValue& potential : report.potentials) print(potential, unit.potential);
  for (const MeanValue& rate : report.rates)
    if (rate.mean != 0)
      print(rate, !deck.si_units ? "" : (rate.name.find("_rate.") == std::string::npos ? " W" : " /s"));
  for (const MeanValue& force : report.forces)
    if (force.mean != 0)
      print(force, !deck.si_units ? "" : (force.name.find(".torque_") == std::string::npos ? " N" : " N m"));
  const auto print_drifts = [&](const std::vector<MeanValue>& values, const char* in) {
    for (const MeanValue& value : values)
      if (value.drifting && value.withheld.empty())
        log.line("{} is still drifting: it changes by {:.3g} over the averaged steps, about a mean of {:.3g}{}.",
                 value.name, value.change, value.mean, in);
  };
  print_drifts(report.currents, unit.current);
  print_drifts(report.potentials, unit.potential);
  for (const auto& [reason, names] : withheld) log.line("{}: withheld, since {}", fmt::join(names, ", "), reason);
}

}  // namespace

void print_summary(const Log& log, const Plan& plan, bool memory_in_detail) {
  const Settings& deck = plan.deck;
  const Problem& problem = plan.problem;
  const Mesh& mesh = problem.mesh;
  const UnitNames unit = unit_names(deck);
  const double dt = problem.units.time;
  log.line("  deck        {}: {} scheme, {} units", deck.name,
           deck.scheme == SchemeKind::implicit_midpoint ? "implicit" : "explicit", deck.si_units ? "SI" : "normalized");
  if (!deck.si_units)
    log.line(
        "  units       λ₀ and ω₀ are the Debye length and plasma frequency of electrons of density n₀ = 1 and "
        "temperature 1");
  log.line("  grid        {} cells of {:.4g}{}, in {} blocks for {} rank{}", fmt::join(mesh.cells, " × "),
           fmt::join(problem.units.length * mesh.h, " × "), unit.length, fmt::join(plan.partition.parts(), " × "),
           plan.ranks, plan.ranks == 1 ? "" : "s");
  log.line("  time        {} steps of {:.4g}{}; ω_p dt = {:.3g}", problem.steps, dt, unit.time,
           problem.scales.plasma_frequency);

  const double longest = std::max(1.0, mesh.longest_edge());
  for (std::size_t s = 0; s < deck.species.size(); ++s) {
    const SpeciesSettings& species = deck.species[s];
    const SpeciesSetup& setup = problem.species[s];
    if (setup.fluid) {
      log.line("  species     {}: {}; {:.3g} Debye lengths a cell", species.name, setup.fluid->name(),
               longest / setup.fluid->debye_length());
      continue;
    }
    if (!species.ambient) {
      log.line("  species     {}: {}; a particle stands for {:.3g}", species.name,
               species.has_particles() ? "made in the run" : "not ambient, and nothing makes them", setup.weight);
      continue;
    }
    const Population& population = setup.population;
    const double thermal = largest(population.thermal_speed);
    const double frequency = std::sqrt(species.plasma_frequency_squared) * dt;
    log.line("  species     {}: {:.0f} particles{}; {}{}", species.name,
             double(product(mesh.cells)) * population.per_cell *
                 (setup.profile ? setup.profile->mean_in({{}, mesh.cells}) : 1),
             setup.fill ? "" : " when full",
             thermal > 0 ? fmt::format("{:.3g} Debye lengths a cell, thermal speed {:.3g} cells a step",
                                       longest * frequency / thermal, thermal)
                         : "cold",
             problem.deposit.magnetized ? fmt::format(", ω_c dt = {:.3g}", 2 * norm(setup.particle.gyration)) : "");
  }
  print_shortcuts(log, deck);
  print_collisions(log, deck);
  print_transit(log, deck, problem);
  const ConductorSet& set = plan.bodies.set;
  for (int c = 0; c < int(set.names.size()); ++c)
    log.line("  conductor   {}: {}{} surface points, {}", set.names[c], plan.bodies.estimated ? "about " : "",
             plan.bodies.point_counts[c], describe_conductor(deck, set, c));
  for (const DielectricSettings& dielectric : deck.dielectrics)
    log.line("  dielectric  {}: permittivity {:g}{}", dielectric.name, dielectric.permittivity,
             dielectric.conductivity > 0
                 ? fmt::format(", leaks in {:.3g} steps",
                               deck.constants().permittivity * dielectric.permittivity / dielectric.conductivity / dt)
                 : "");
  for (const SurfaceSourceSetup& source : problem.sources.on_surfaces)
    log.line("  source      {} from {}: up to {:.3g} particles a step", deck.species[source.species].name,
             deck.target_name(source.target), source.particles * source.current.bounds()[1]);
  for (const VolumeSourceSetup& source : problem.sources.in_volumes)
    log.line("  source      {} in a volume: up to {:.3g} particles a cell and step", deck.species[source.species].name,
             source.particles * source.rate.bounds()[1]);
  if (const auto& field = deck.applied_field)
    log.line("  magnets     the strongest field that particles reach is {:.3g}{}, at [{:.3g}]", field->strongest,
             deck.si_units ? " T" : "", fmt::join(field->place, ", "));
  if (!set.names.empty() && problem.lattice.copies() > 1)
    log.line("  array       {} copies of each, with a block of C for every copy",
             fmt::join(problem.lattice.count, " × "));
  if (const std::int64_t idle = plan.ranks - product(plan.partition.parts()); idle > 0)
    log.line("  idle        {} of {} ranks have no cells, since so many blocks would be a poor cut", idle, plan.ranks);
  if (plan.growth) print_growth(log, *plan.growth, !set.names.empty());
  if (const std::optional<RunClass>& run = plan.run_class)
    log.line("  benchmark   {}, class {}{}{}", run->benchmark, run->name,
             run->changed_keys.empty() ? "" : ": it differs in ", fmt::join(run->changed_keys, ", "));
  print_output(log, deck);
  print_memory(log, plan.memory, memory_in_detail);
  print_checkpoint(log, plan.checkpoint);
}

void print_results(const Log& log, const Plan& plan, const Report& report, const Json& json) {
  log.phases(json["seconds"]);
  log.checks(report.checks);
  log.line("");
  print_means(log, plan.deck, report);
  for (const Warning& warning : report.warnings) log.warning(warning);
  // A run that failed on its way has no loads to report.
  if (const Json particles = json["over_ranks"].value("particles", Json());
      plan.deck.parallel.balance_every > 0 && !particles.is_null())
    log.line("The cuts moved {} time{}. The fullest rank has {:.2f} times the mean of the particles.", report.moves,
             report.moves == 1 ? "" : "s",
             particles["max"].get<double>() / std::max(1.0, particles["mean"].get<double>()));
  log.energy(json);
  log.line("Iterations a step: {:.1f} on average, {} at most. Results are in {}", report.iterations_mean,
           report.iterations_max, plan.directory().string());
  if (plan.problem.has_fluids)
    log.line("Newton's method takes {:.1f} linear solves a step, on average.", report.newton_iterations_mean);
  log.line("For pictures: tuisku-plot {} (from `pip install scripts/python` in Tuisku's source)",
           shell_word(plan.directory()));
}

}  // namespace tuisku
