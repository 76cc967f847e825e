// Whole runs with known answers. The published cases are the decks of inputs/validation.
#include <fmt/format.h>

#include "src/sim/diagnostics/measures.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/trial.hpp"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long overrides are split over lines
namespace tuisku::test {
namespace {

const std::string thermal = R"(
units: normalized
grid: {cells: [8, 8, 8], size: [40, 40, 40]}
time: {dt: 3, steps: 45}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: [1, 2, 0.5], particles_per_cell: 8}
  ions: {charge: 1, mass: 100, density: 1, temperature: 1, particles_per_cell: 4}
solver: {tolerance: 1.0e-12}
)";

const std::string probe = R"(
units: normalized
grid: {cells: [14, 14, 14], size: [14, 14, 14], origin: [-7, -7, -7]}
walls: {x: {potential: 0, particles: open}, y: {potential: 0, particles: open}, z: {potential: 0, particles: open}}
time: {dt: 0.3, steps: 2000}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 8}
  ions: {charge: 1, mass: 1, density: 1, temperature: 1, particles_per_cell: 8}
conductors: {probe: {sphere: {center: [0, 0, 0], radius: 3}, potential: 3}}
output: {history_every: 100}
)";

/// A history of 20 rows after the first: the column is level past the start, and the schemes agree.
void check_level(const std::string& deck, const std::string& column, double tolerance) {
  const Table implicit = run(deck), reference = run(deck, {"scheme=explicit"});
  CAPTURE(column);
  CHECK(implicit.mean(column, 14, 21) == Approx(implicit.mean(column, 6, 13)).epsilon(tolerance / 2));
  CHECK(implicit.mean(column, 6, 21) == Approx(reference.mean(column, 6, 21)).epsilon(tolerance));
}

}  // namespace

TEST_CASE("A closed box keeps its energy, with walls, a magnetic field and long cells") {
  const Overrides overrides =
      GENERATE(Overrides{}, Overrides{"magnetic_field=[0.3, -0.2, 0.4]"}, Overrides{"grid.cells=[16, 1, 4]"},
               Overrides{"walls={x: {particles: reflect}, y: {potential: 0, particles: reflect}}"});
  CAPTURE(overrides);
  const Table table = run(thermal, overrides);
  CHECK(drift({table["time"], table["total_energy"]}) < 1e-11);
  CHECK(table.largest("field_energy") > table["field_energy"][0] + 1e-3 * table["total_energy"][0]);
}

TEST_CASE("A cold oscillation converges at second order in the step") {
  const std::string scheme = GENERATE("scheme=implicit", "scheme=explicit");
  const auto frequency = [&](double dt) {
    const Table table =
        run(thermal, {scheme, "grid.cells=[64, 1, 1]", "background=neutralizing", "solver={gauss_every: 0}",
                      fmt::format("time={{dt: {}, steps: {}}}", dt, int(80 / dt)),
                      "species={e: {charge: -1, mass: 1, density: 1, temperature: 0, particles_per_cell: 64, loading: "
                      "quiet, perturbation: {amplitude: 0.001, mode: [1, 0, 0]}}}"});
    return peak_frequency({table["time"], table["kinetic_energy"]}) / 2;
  };
  const double coarse = frequency(0.4), middle = frequency(0.2), fine = frequency(0.1);
  CHECK(fine == Approx(1).epsilon(0.002));
  CHECK(std::log2((coarse - middle) / (middle - fine)) == Approx(2).margin(0.1));
}

TEST_CASE("Crossed fields carry both signs of charge at E × B / B²") {
  const Setup setup(thermal,
                    {GENERATE("scheme=implicit", "scheme=explicit"), "time.dt=0.5", "magnetic_field=[0, 1.2, 1.6]",
                     "electric_field=[1, 0, 0]",
                     "species={e: {charge: -1, mass: 1, density: 1.0e-9, temperature: 0, particles_per_cell: 1}, p: "
                     "{charge: 1, mass: 1.7, density: 1.0e-9, temperature: 0, particles_per_cell: 1}}"});
  Audit audit(setup.domain.comm(), 1e-12);
  Simulation simulation(setup.domain, setup.problem, setup.bodies, audit);
  constexpr int steps = 400;
  Real3 mean[2]{};
  for (int n = 0; n < steps; ++n) {
    simulation.step();
    for (int s = 0; s < 2; ++s)
      mean[s] = mean[s] + setup.problem.units.velocity() / steps * particles_in(simulation.plasma().store(), s)[0].v;
  }
  for (const Real3& v : mean) CHECK(relative_difference(v, Real3{0, -0.4, 0.3}) < 0.015);
}

TEST_CASE("An SI deck is its normalized twin, in joules, coulombs and amperes") {
  const auto [permittivity, e, mass, permeability] = si_constants;
  const double density = 1e15, volts = 2, length = std::sqrt(permittivity * volts / (density * e)),
               time = std::sqrt(permittivity * mass / (density * e * e));
  const std::string shared = "output.history_every=5", steps = "time.steps=5";
  const Table plain = run(probe, {shared, steps, "magnetic_field=[0, 0, 0.5]", "electric_field=[0.1, 0, 0]"});
  Overrides si{shared,
               steps,
               "units=si",
               fmt::format("grid={{cells: [14, 14, 14], size: [{0}, {0}, {0}]}}", 14 * length),
               fmt::format("time.dt={}", 0.3 * time),
               fmt::format("magnetic_field=[0, 0, {}]", 0.5 * mass / (e * time)),
               fmt::format("electric_field=[{}, 0, 0]", 0.1 * volts / length),
               fmt::format("conductors.probe={{sphere: {{center: [{0}, {0}, {0}], radius: {1}}}, potential: {2}}}",
                           7 * length, 3 * length, 3 * volts)};
  for (const char* name : {"electrons", "ions"})
    si.insert(si.end(), {fmt::format("species.{}.density={}", name, density),
                         fmt::format("species.{}.temperature={}", name, volts)});
  const Table table = run(probe, si);
  const double charge = e * density * std::pow(length, 3);
  for (const auto& [column, unit] : std::map<std::string, double>{{"time", time},
                                                                  {"field_energy", charge * volts},
                                                                  {"kinetic_energy", charge * volts},
                                                                  {"probe.potential", volts},
                                                                  {"probe.charge", charge},
                                                                  {"probe.current.electrons", charge / time}})
    CHECK(table[column][1] / unit == Approx(plain[column][1]).epsilon(0.005));
}

TEST_CASE("Open walls keep a drifting plasma at its density, and carry its flux") {
  const Table table = run(thermal, {"walls={x: {potential: 0, particles: open}}", "time={dt: 2, steps: 200}",
                                    "solver={}", "output.history_every=10",
                                    "species={e: {charge: -1, mass: 1, density: 1.0e-9, temperature: 1, drift: [0.5, "
                                    "0, 0], particles_per_cell: 32}}"});
  CHECK(table.mean("e.count", 5, 21) == Approx(512 * 32).epsilon(0.01));
  CHECK(table.mean("x_high.current.e", 5, 21) / -1.6e-6 == Approx(0.69780).epsilon(0.015));
  CHECK(table.mean("x_low.current.e", 5, 21) / -1.6e-6 == Approx(0.19780).epsilon(0.025));
}

TEST_CASE("Plasma starts outside conductors unless asked in, and a floating one keeps what it absorbs") {
  const Overrides start{"time.steps=6", "output.history_every=1", "species.ions.mass=100",
                        "conductors.probe.potential=floating"};
  Overrides filled = start;
  filled.emplace_back("conductors.probe.fill_inside=true");
  const Table table = run(probe, start);
  CHECK(run(probe, filled)["ions.count"][0] == 8 * 14 * 14 * 14);
  CHECK(8 * 14 * 14 * 14 - table["ions.count"][0] == Approx(8 * 4 * pi * 9).epsilon(0.04));
  const double absorbed =
      0.3 * 5 * (table.mean("probe.current.electrons", 1, 6) + table.mean("probe.current.ions", 1, 6));
  CHECK(table["probe.charge"][6] == Approx(absorbed).epsilon(1e-9));
  CHECK(table["probe.potential"][6] < -0.2);
}

TEST_CASE("No plasma enters through the part of an open wall that a conductor covers") {
  const Table table = run(probe, {"time.steps=5", "output.history_every=5",
                                  "walls={z_low: {potential: 0, particles: open}, z_high: {potential: 0}}",
                                  "species.electrons.fill=false", "species.ions.fill=false",
                                  "conductors.probe={box: {low: [-7, -7, -8], high: [7, 7, -5]}, potential: 0}"});
  CHECK(table["electrons.count"][1] == 0);
  CHECK(table["probe.current.electrons"][1] == 0);
}

TEST_CASE("A probe's current stays level over 2000 implicit steps, and is the explicit scheme's") {
  check_level(probe, "probe.current.electrons", 0.02);
}

TEST_CASE("So do a diode's current and field, with a beam that crosses several cells a step") {
  const std::string diode = R"(
units: normalized
grid: {cells: [512, 1, 1], size: [1, 1, 1]}
walls: {x_low: {potential: 0, particles: open}, x_high: {potential: 1}}
time: {dt: 0.005, steps: 2000}
species: {e: {charge: -1, mass: 1, density: 50, temperature: 0, drift: [0.025, 0, 0], particles_per_cell: 100, fill: false}}
output: {history_every: 100}
)";
  check_level(diode, "x_high.current.e", 0.01);
  check_level(diode, "field_energy", 0.01);
}

TEST_CASE("A sphere at ω_p dt = 10 takes at most 25 iterations") {
  const int cells = GENERATE(32, 64);
  const Table table =
      run(probe, {fmt::format("grid={{cells: [{0}, {0}, {0}], size: [{1}, {1}, {1}], origin: [-{2}, -{2}, -{2}]}}",
                              cells, 30 * cells, 15 * cells),
                  fmt::format("conductors.probe.sphere.radius={}", 7.5 * cells), "time={dt: 10, steps: 2}",
                  "species.ions.mass=1836", "output.history_every=1"});
  CHECK(table.largest("iterations") <= 25);
}

}  // namespace tuisku::test
// NOLINTEND(bugprone-suspicious-missing-comma)
