// Whole runs with walls and conductors, on coarse cells and at long steps.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/trial.hpp"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long overrides are split over lines
namespace tuisku::test {
namespace {

const std::string line = R"(
units: normalized
grid: {cells: [20, 1, 1], size: [20, 1, 1]}
walls: {x: {potential: 0, particles: open}}
time: {dt: 1, steps: 400}
background: neutralizing
species: {e: {charge: -1, mass: 1, density: 0.01, temperature: 0, drift: [1, 0, 0], particles_per_cell: 300}}
output: {history_every: 20}
)";

/// The mean over the steps of a quantity at the nodes along x, after the first fifty.
template <class Take>
std::vector<double> mean_profile(const Overrides& overrides, Take take) {
  const Setup setup(line, overrides);
  Audit audit(setup.domain.comm(), setup.problem.solver.tolerance);
  Simulation simulation(setup.domain, setup.problem, setup.bodies, audit);
  std::vector<double> mean(setup.problem.mesh.nodes(0));
  while (simulation.steps_done() < setup.problem.steps) {
    simulation.step();
    const std::vector<double> values = to_host(take(setup, simulation));
    for (int i = 0; i < int(mean.size()) && simulation.steps_done() > 50; ++i)
      mean[i] += values[setup.domain.block().layout({i, 0, 0})] / double(setup.problem.steps - 50);
  }
  return mean;
}

}  // namespace

TEST_CASE("A cold beam passes open walls unchanged, at any number of cells a step") {
  const double speed = GENERATE(0.4, 1.7, 3.0);
  CAPTURE(speed);
  const Table table = run(line, {fmt::format("species.e.drift=[{}, 0, 0]", speed),
                                 fmt::format("species.e.density={}", 0.003 * speed * speed)});
  CHECK(table.mean("x_high.current.e", 10, 21) == Approx(-0.003 * std::pow(speed, 3)).epsilon(0.005));
  CHECK(table.mean("e.count", 10, 21) == Approx(6000).epsilon(0.01));
}

TEST_CASE("A neutral beam has no charge at the walls that it crosses") {
  const auto charge = [](const Setup&, Simulation& simulation) { return simulation.node_charge(); };
  for (const double value : mean_profile({"walls.x_low={particles: open}", "species.e.density=0.001"}, charge))
    CHECK(std::abs(value) < 0.02 * 0.001);
}

TEST_CASE("The Gauss correction leaves a plasma with no field of its own uniform") {
  const auto number = [](const Setup& setup, Simulation& simulation) {
    Vector numbers = setup.domain.field("numbers");
    simulation.plasma().number_at_nodes(0, numbers);
    return numbers;
  };
  const std::vector<double> numbers =
      mean_profile({"species.e.density=1.0e-8", "species.e.temperature=0.5", "species.e.particles_per_cell=1000",
                    "species.e.drift=[0.7, 0, 0]", "magnetic_field=[0, 0, 2]", "electric_field=[0, 1.4, 0]"},
                   number);
  for (std::size_t i = 1; i + 1 < numbers.size(); ++i) CHECK(numbers[i] == Approx(1000).epsilon(0.02));
}

TEST_CASE("A box that all particles have left holds no charge") {
  // With few particles they are shifted, and the reset is gradual.
  const std::string species = GENERATE("density: 0.002, drift: [2.3, 0, 0], particles_per_cell: 200",
                                       "density: 0.02, drift: [0.5, 0, 0], particles_per_cell: 1");
  const Table table = run(line, {"walls={x: {potential: 0}}", "background=none", "time.steps=200",
                                 "species.e={charge: -1, mass: 1, temperature: 0, " + species + "}"});
  CHECK(table["e.count"].back() == 0);
  CHECK(table["field_energy"].back() < 1e-20 * table["field_energy"][0]);
}

TEST_CASE("A wall draws the Boltzmann share of the thermal current, also through a sheath thinner than a cell") {
  const auto [cell, scheme] = GENERATE(std::pair{8.0, "implicit"}, std::pair{0.8, "explicit"});
  CAPTURE(cell);
  const Table table =
      run(line, {"grid.cells=[9, 4, 5]", "background=none",
                 fmt::format("grid.size=[{}, {}, {}]", 9 * cell, 4 * cell, 5 * cell), fmt::format("scheme={}", scheme),
                 "walls.x_high={potential: -4}", fmt::format("time={{dt: {}, steps: 600}}", cell),
                 "species={e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 60}, i: {charge: "
                 "1, mass: 200, density: 1, temperature: 1, particles_per_cell: 60}}"});
  const double thermal = -20 * cell * cell / std::sqrt(2 * pi);
  CHECK(table.mean("x_high.current.e", 5, 31) == Approx(thermal * std::exp(-4)).epsilon(0.07));
}

TEST_CASE("A floating body on coarse cells has its potential at every phase of the Gauss correction") {
  // Ions this fast meet the ball's cross-section, and electrons all its surface: 4 exp(V) / √(2π) = 0.05.
  const Table table = run(
      line, {"grid={cells: [11, 10, 10], size: [88, 80, 80]}", "background=none", "time={dt: 8, steps: 320}",
             "walls={x: &w {potential: 0, particles: open}, y: *w, z: *w}", "output.history_every=1",
             "conductors.ball={sphere: {center: [40, 41, 39], radius: 22}, potential: floating}",
             "species={e: {charge: -1, mass: 1, density: 1, temperature: 1, drift: [0.05, 0, 0], particles_per_cell: "
             "14}, i: {charge: 1, mass: 30000, density: 1, temperature: 0.5, drift: [0.05, 0, 0], particles_per_cell: "
             "14, same_places_as: e}}"});
  const std::vector<double> potential = table["ball.potential"];
  const double expected = std::log(0.05 * std::sqrt(2 * pi) / 4);
  std::array<double, 5> by_phase{};
  for (int step = 121; step <= 320; ++step) by_phase[(step - 1) % 20 / 4] += potential[step] / 40;
  CHECK(table.mean("ball.potential", 121, 321) == Approx(expected).epsilon(0.07));
  const auto [lowest, highest] = std::minmax_element(by_phase.begin(), by_phase.end());
  CHECK(*highest - *lowest < 0.05 * -expected);
}

TEST_CASE("A conductor's charge stays level over a long run") {
  double early = 0, late = 0;
  for (int seed = 1; seed <= 3; ++seed) {  // one run's early mean scatters by 3 %
    const Table table =
        run(line, {fmt::format("seed={}", seed), "grid={cells: [14, 14, 1], size: [42, 42, 1]}", "background=none",
                   "time={dt: 1.2, steps: 3000}", "walls={x: &w {potential: 0, particles: open}, y: *w}",
                   "output.history_every=6",
                   "conductors.rod={sphere: {center: [21.3, 20.8, 0.5], radius: 9}, potential: -1.5}",
                   "species={e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 24}, i: {charge: "
                   "1, mass: 4, density: 1, temperature: 1, particles_per_cell: 24}}"});
    early += table.mean("rod.charge", 20, 100);
    late += table.mean("rod.charge", 350, 501);
  }
  CHECK(late == Approx(early).epsilon(0.05));
}

TEST_CASE("The background fills just the volume outside the conductors", "[ranks]") {
  const auto [body, cells, volume] = GENERATE(
      std::tuple{"box: {low: [2.3, 1.8, 3.1], high: [6.45, 5, 7.7]}", "[9, 8, 10]", 4.15 * 3.2 * 4.6},
      std::tuple{"sphere: {center: [0.5, 4.2, 4.9], radius: 2.7}", "[9, 8, 10]", 4 * pi / 3 * std::pow(2.7, 3)},
      std::tuple{"cylinder: {from: [-1, 4.1, 5.2], to: [10, 4.1, 5.2], radius: 2.2}", "[1, 8, 10]", 9 * pi * 2.2 * 2.2},
      std::tuple{"box: {low: [-1, -1, 3.1], high: [10, 9, 7.7]}", "[1, 1, 10]", 72 * 4.6});
  CAPTURE(body);
  const Setup setup(line, {fmt::format("grid={{cells: {}, size: [9, 8, 10]}}", cells), "walls={}",
                           "species.e.density=1", "species.e.drift=[0, 0, 0]", "species.e.particles_per_cell=1",
                           fmt::format("conductors.body={{{}, potential: 0}}", body)});
  const Plasma plasma(setup.domain, setup.problem, setup.bodies);
  const double charge = setup.domain.comm().sum(sum(plasma.open_volumes())) * setup.problem.background_at({}) *
                        setup.problem.units.charge();
  CHECK(720 - charge == Approx(volume).epsilon(0.001));
}

TEST_CASE("Species that start at the same places make no field, and keep the deck's temperature") {
  const Overrides plasma{"grid={cells: [8, 8, 8], size: [240, 240, 240]}",
                         "walls={}",
                         "background=none",
                         "time={dt: 15, steps: 40}",
                         "output={history_every: 40, moments: true}",
                         "species={e: {charge: -1, mass: 1, density: 1, temperature: [2, 1, 1], drift: [0, 0.1, 0], "
                         "particles_per_cell: 16}, i: {charge: 1, mass: 100, density: 1, temperature: 1, drift: [0, "
                         "0.1, 0], particles_per_cell: 16}}"};
  Overrides paired = plasma;
  paired.emplace_back("species.e.loading=random");
  const Table apart = run(line, paired);
  paired.emplace_back("species.i.same_places_as=e");
  const Table table = run(line, paired);
  CHECK(table["field_energy"][0] < 1e-20 * table["kinetic_energy"][0]);
  CHECK(apart["field_energy"][0] > apart["kinetic_energy"][0]);
  CHECK(table["e.temperature_x"][0] == Approx(2).epsilon(0.05));
  CHECK(table["i.temperature_z"][0] == Approx(1).epsilon(0.05));
  CHECK(table["i.drift_y"][0] == Approx(0.1).epsilon(0.04));
  CHECK(table["e.temperature_x"][1] + table["e.temperature_y"][1] + table["e.temperature_z"][1] ==
        Approx(4).epsilon(0.1));
}

}  // namespace tuisku::test
// NOLINTEND(bugprone-suspicious-missing-comma)
