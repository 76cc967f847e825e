#include "src/sim/running/summary.hpp"

#include "src/io/hdf5.hpp"

namespace tuisku {

namespace {

/// Currents need about this long to settle.
void print_transit(const Log& log, const Json& deck, const Problem& problem) {
  const Real3 active = problem.mesh.active(), size = problem.mesh.size() * active;
  const std::vector<std::string> names = keys_of(deck["species"]);
  double longest = 0;
  std::string slowest;
  for (std::size_t s = 0; s < names.size(); ++s) {
    const Population& population = problem.species[s].population;
    const Real3 thermal = population.thermal_speed * active;
    const double speed = std::hypot(norm(population.drift * active), *std::max_element(thermal.begin(), thermal.end()));
    const double steps = *std::max_element(size.begin(), size.end()) / speed;
    if (speed == 0 || population.per_cell == 0 || steps <= longest) continue;
    longest = steps;
    slowest = names[s];
  }
  if (longest > 0)
    log.line("  transit     {}, the slowest, cross the box in {:.3g}, or {:.0f} steps; the run is {:.2g} of that",
             slowest, longest * problem.units.time, longest, double(problem.steps) / longest);
}

void print_output(const Log& log, const Json& output) {
  std::vector<std::string> files;
  for (const char* kind : {"fields", "particles", "checkpoint"})
    if (const std::int64_t every = output[kind + std::string("_every")]; every > 0)
      files.push_back(fmt::format("{} every {}", kind, every));
  const char* manner = !hdf5_is_parallel()                ? "; this HDF5 is serial, so ranks write in turn"
                       : output["collective"].get<bool>() ? ""
                                                          : "; ranks write in turn";
  if (!files.empty()) log.line("  output      {} steps{}", fmt::join(files, ", "), manner);
}

void print_growth(const Log& log, const Json& growth, bool has_conductors) {
  if (const double scale = growth["conductor_scale"]; has_conductors && (scale != 1 || growth["conductors_cramped"]))
    log.line("  growth      conductors are {:.3g} times their size{}", scale,
             growth["conductors_cramped"] ? "; the box is too narrow for more, so each rank has less of C" : "");
  for (const Json& name : growth["checks_left_out"])
    log.line("  growth      the check '{}' is left out, since it has no scales_with", name.get<std::string>());
}

/// As one word of a shell's command.
std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char c) {
    return c > 127 || std::isalnum(c) != 0 || std::strchr("_./-", c) != nullptr;
  };
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return std::all_of(text.begin(), text.end(), plain) ? text : quoted + "'";
}

}  // namespace

void print_summary(const Log& log, const Plan& plan) {
  const Json& deck = plan.deck.values;
  const Problem& problem = plan.problem;
  const Mesh& mesh = problem.mesh;
  const double dt = problem.units.time;
  log.line("  deck        {}: {} scheme, {} units", deck["name"].get<std::string>(), deck["scheme"].get<std::string>(),
           deck["units"] == "si" ? "SI" : "normalized");
  log.line("  grid        {} cells of {:.4g}, in {} blocks", fmt::join(mesh.cells, " × "),
           fmt::join(problem.units.length * mesh.h, " × "), fmt::join(plan.parts, " × "));

  double frequency_squared = 0;
  for (const Json& species : deck["species"])
    frequency_squared += SpeciesValues(deck, species).plasma_frequency_squared;
  log.line("  time        {} steps of {:.4g}; ω_p dt = {:.3g}", problem.steps, dt, std::sqrt(frequency_squared) * dt);

  const Real3 edges = mesh.h * mesh.active();
  const double longest = std::max(1.0, *std::max_element(edges.begin(), edges.end()));
  const SpeciesSetup* setup = problem.species.data();
  for (const auto& entry : deck["species"].items()) {
    const Population& population = setup->population;
    const double thermal = *std::max_element(population.thermal_speed.begin(), population.thermal_speed.end());
    const double frequency = std::sqrt(SpeciesValues(deck, entry.value()).plasma_frequency_squared) * dt;
    log.line("  species     {}: {:.0f} particles{}; {}{}", entry.key(),
             double(product(mesh.cells)) * population.per_cell, setup->fill ? "" : " when full",
             thermal > 0 ? fmt::format("{:.3g} Debye lengths a cell, thermal speed {:.3g} cells a step",
                                       longest * frequency / thermal, thermal)
                         : "cold",
             problem.scheme.magnetized ? fmt::format(", ω_c dt = {:.3g}", 2 * norm(setup->particle.gyration)) : "");
    ++setup;
  }
  print_transit(log, deck, problem);
  const ConductorSet& set = plan.bodies.set;
  for (int c = 0; c < int(set.names.size()); ++c)
    log.line("  conductor   {}: {}{} surface points, {}", set.names[c], plan.bodies.estimated ? "about " : "",
             plan.bodies.point_counts[c], set.groups[c] == ConductorSet::fixed ? "potential given" : "floating");
  if (!set.names.empty() && problem.lattice.copies() > 1)
    log.line("  array       {} copies of each, with a block of C for every copy",
             fmt::join(problem.lattice.count, " × "));
  if (const std::int64_t idle = plan.ranks - product(plan.parts); idle > 0)
    log.line("  idle        {} of {} ranks have no cells, since so many blocks would be a poor cut", idle, plan.ranks);
  if (!plan.growth.is_null()) print_growth(log, plan.growth, !set.names.empty());
  if (!plan.rules.is_null())
    log.line("  benchmark   {}, class {}{}{}", plan.rules["benchmark"].get<std::string>(),
             plan.rules["class"].get<std::string>(), plan.rules["changed_keys"].empty() ? "" : ": it differs in ",
             fmt::join(plan.rules["changed_keys"].get<std::vector<std::string>>(), ", "));
  print_output(log, deck["output"]);
}

void print_memory(const Log& log, const MemoryEstimate& memory, bool in_detail) {
  log.line("  memory      {} per rank at the peak", format_bytes(memory.total()));
  if (!in_detail) return;
  const std::pair<const char*, double> parts[]{
      {"particles", memory.particles},          {"particles between tiles", memory.movers},
      {"grid and multigrid", memory.grid},      {"Krylov basis", memory.krylov},
      {"capacitance matrix", memory.matrix},    {"its set-up", memory.matrix_setup},
      {"conductors' surfaces", memory.surfaces}};
  for (const auto& [name, bytes] : parts) log.line("                {:<26}{:>9}", name, format_bytes(bytes));
}

void print_results(const Log& log, const Plan& plan, const Report& report, const Json& seconds) {
  log.phases(seconds);
  log.checks(report.checks);
  log.line("");
  for (const MeanCurrent& current : report.currents)
    if (current.drifting)
      log.line("{} is still drifting: it changes by {:.3g} over the averaged steps, about a mean of {:.3g}.",
               current.name, current.change, current.mean);
  for (const Warning& warning : report.warnings) log.warning(warning);
  log.line("Iterations a step: {:.1f} on average, {} at most. Results are in {}", report.iterations_mean,
           report.iterations_max, plan.directory().string());
  log.line("For pictures: tuisku-plot {} (from `pip install scripts/python` in Tuisku's source)",
           shell_word(plan.directory()));
}

}  // namespace tuisku
