#include "src/sim/summary.hpp"

namespace tuisku {

void print_summary(const Log& log, const Json& deck, const Problem& problem, const Bodies& bodies, const Int3& parts) {
  const Mesh& mesh = problem.mesh;
  const double dt = problem.units.time;
  log.line("  deck        {}: {} scheme, {} units", deck["name"].get<std::string>(), deck["scheme"].get<std::string>(),
           deck["units"] == "si" ? "SI" : "normalized");
  log.line("  grid        {} cells of {:.4g}, in {} blocks", fmt::join(mesh.cells, " × "),
           fmt::join(problem.units.length * mesh.h, " × "), fmt::join(parts, " × "));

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
  const ConductorSet& set = bodies.set;
  for (int c = 0; c < int(set.names.size()); ++c)
    log.line(
        "  conductor   {}: {} surface points, {}", set.names[c],
        std::count_if(set.points.begin(), set.points.end(), [&](const SurfacePoint& p) { return p.conductor == c; }),
        set.groups[c] == ConductorSet::fixed ? "potential given" : "floating");
}

void print_memory(const Log& log, const MemoryEstimate& memory, bool in_detail) {
  log.line("  memory      {} per rank at the peak", format_bytes(memory.total()));
  if (!in_detail) return;
  const std::pair<const char*, double> parts[]{
      {"particles", memory.particles},       {"particles between tiles", memory.mailbox},
      {"grid and multigrid", memory.grid},   {"Krylov basis", memory.krylov},
      {"capacitance matrix", memory.matrix}, {"its set-up", memory.matrix_setup}};
  for (const auto& [name, bytes] : parts) log.line("                {:<26}{:>9}", name, format_bytes(bytes));
}

}  // namespace tuisku
