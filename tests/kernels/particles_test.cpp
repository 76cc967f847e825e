// The deposit, the stencils and the push, each against sums over the particles one by one.
#include "src/sim/surfaces/tallies.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

const std::string deck = R"(
units: normalized
grid: {cells: [9, 5, 6], size: [9, 7.5, 12]}
time: {dt: 0.7, steps: 1}
electric_field: [0.1, -0.2, 0.05]
species:
  a: {charge: -1, mass: 1, density: 1, temperature: [1, 2, 3], drift: [0.5, 0, 0], particles_per_cell: 5}
  b: {charge: 2, mass: 7, density: 0.3, temperature: 1, particles_per_cell: 2}
)";

/// Calls visit(corner, index of its periodic node) for the cell of a position.
template <class Visit>
void for_each_corner(const Block& block, const Real3& x, Visit visit) {
  for (int corner = 0; corner < 8; ++corner) {
    Int3 node = cell_of(x + to_real(corner_offset(corner)));
    for (int a = 0; a < 3; ++a) node[a] %= block.mesh.cells[a];
    visit(corner, block.layout(node));
  }
}

Real3 in_cell(const Real3& x) { return x - to_real(cell_of(x)); }

Real3 gradient_at(const Block& block, const std::vector<double>& phi, const Real3& x) {
  Real3 gradient{};
  for_each_corner(block, x, [&](int corner, int node) {
    gradient = gradient + phi[node] * shape_gradient(corner, in_cell(x), block.mesh.inverse_h());
  });
  return gradient;
}

Vector random_potential(const Domain& domain) {
  Random random(5);
  Vector phi = domain.field("phi", domain.block().owned, [&](const Int3&) { return random.uniform(); });
  domain.fill(phi);
  return phi;
}

std::vector<double> summed(const Domain& domain, const Vector& local) {
  const Vector copy = to_device("copy", to_host(local));
  domain.sum(copy);
  return to_host(copy);
}

void check_sources(const Setup& setup, const Plasma& plasma, const Vector& phi) {
  const Block& block = setup.domain.block();
  const std::vector<double> potential = to_host(phi);
  std::vector<double> current(potential.size()), charge(potential.size()), response(potential.size());
  double kinetic = 0;
  for (int s = 0; s < 2; ++s) {
    const Species& kind = setup.problem.species[s].particle;
    for (const Particle& particle : particles_in(plasma.store(), s)) {
      const Real3 p = in_cell(particle.x), velocity = rotated(particle.v + kind.half_kick, kind.gyration);
      const Real3 pull = rotated(gradient_at(block, potential, particle.x), kind.gyration);
      kinetic += kind.mass / 2 * dot(particle.v, particle.v);
      for_each_corner(block, particle.x, [&](int corner, int node) {
        const Real3 gradient = shape_gradient(corner, p, block.mesh.inverse_h());
        charge[node] += kind.charge * shape(corner, p);
        current[node] += kind.charge * dot(velocity, gradient);
        response[node] += kind.charge * kind.charge / kind.mass * dot(gradient, pull);
      });
    }
  }
  CHECK(plasma.kinetic_energy() == Approx(kinetic).epsilon(1e-12));
  CHECK(relative_difference(summed(setup.domain, plasma.sources().current), current) < 1e-12);
  if (setup.problem.deposit.implicit) {
    const Vector product = setup.domain.field("product");
    apply_response(block, setup.domain.field("zero"), plasma.sources().response, 1, phi, product);
    CHECK(relative_difference(summed(setup.domain, product), response) < 1e-12);

    const int node = block.layout({1, 0, 0});
    const Vector cells = setup.domain.field("cells", block.cells, [](const Int3&) { return 1; }),
                 diagonal = setup.domain.field("diagonal");
    const Vector spike = setup.domain.field("spike", {{1, 0, 0}, {2, 1, 1}}, [](const Int3&) { return 1; });
    apply_operator(block, block.touched, cells, &plasma.sources().response, 0.3, spike, product);
    operator_diagonal(block, cells, &plasma.sources().response, 0.3, diagonal);
    if (block.mesh.dimensions() == 3) CHECK(element(diagonal, node) == Approx(element(product, node)));

    RoundedOperator rounded;
    round_operator(block, cells, plasma.sources().response, 0.3, rounded);
    const Vector rough = setup.domain.field("rough");
    apply_rounded(block, block.touched, rounded, 0.5,
                  to_device("single", std::vector<float>(potential.begin(), potential.end())), rough);
    scale(2, rough, rough);
    apply_operator(block, block.touched, cells, &plasma.sources().response, 0.3, phi, product);
    CHECK(relative_difference(to_host(rough), to_host(product)) < 1e-6);
  } else {
    CHECK(relative_difference(summed(setup.domain, plasma.sources().charge), charge) < 1e-12);
  }
}

/// All coordinates, with the particles in an order that does not depend on the store's.
std::vector<double> sorted(std::vector<Particle> particles) {
  std::sort(particles.begin(), particles.end(), [](const Particle& a, const Particle& b) { return a.v < b.v; });
  std::vector<double> values;
  for (const Particle& particle : particles)
    for (const Real3& triple : {particle.x, particle.v}) values.insert(values.end(), triple.begin(), triple.end());
  return values;
}

}  // namespace

TEST_CASE("The deposit and the push match their plain forms, in every scheme") {
  const int pages = GENERATE(range(1, device_is_host ? 2 : 3));
  const std::string scheme = GENERATE("scheme=implicit", "scheme=explicit");
  const std::string field =
      GENERATE("electric_field=[0, 0, 0]", "magnetic_field=[0, 0, 0]", "magnetic_field=[0.5, -0.9, 0.7]");
  const std::string cells = GENERATE("grid.cells=[9, 5, 6]", "grid.cells=[1, 11, 7]", "grid.cells=[70, 1, 1]");
  const bool kept = GENERATE(false, true);
  CAPTURE(pages, scheme, field, cells, kept);
  const Setup setup(
      deck, {scheme, field, cells, kept ? "species.a.particles_per_cell=23" : "species.a.particles_per_cell=5"});
  REQUIRE((setup.problem.particles_per_cell() >= planned_deposits_from) == kept);
  const Block& block = setup.domain.block();
  const Vector phi = random_potential(setup.domain);
  KernelParameters parameters = default_parameters(Tunable::deposit);
  if (!device_is_host) parameters[knob::pages_per_thread] = pages;
  use_parameters({{Tunable::deposit, 0, parameters}});
  Plasma plasma(setup.domain, setup.problem, setup.bodies);
  use_parameters({});
  plasma.deposit(setup.problem.deposit);
  check_sources(setup, plasma, phi);

  const std::vector<double> potential = to_host(phi);
  std::vector<Particle> expected[2];
  for (int s = 0; s < 2; ++s) {
    const Species& kind = setup.problem.species[s].particle;
    expected[s] = particles_in(plasma.store(), s);
    CHECK(std::int64_t(expected[s].size()) == block.cells.size() * setup.problem.species[s].population.per_cell);
    for (auto& [x, v] : expected[s]) {
      v = 2 * rotated(v + kind.half_kick - kind.charge / kind.mass / 2 * gradient_at(block, potential, x),
                      kind.gyration) -
          v;
      x = block.mesh.wrapped(x + v * block.mesh.inverse_h());
    }
  }
  plasma.push(phi);
  plasma.finish_step();
  for (int s = 0; s < 2; ++s)
    CHECK(relative_difference(sorted(particles_in(plasma.store(), s)), sorted(expected[s])) < 1e-13);
  check_sources(setup, plasma, phi);
}

TEST_CASE("Tiles of few cells with thousands of particles deposit as plain sums do") {
  const Setup setup(deck, {"grid.cells=[3, 3, 2]", "species.a.particles_per_cell=3000"});
  const Vector phi = random_potential(setup.domain);
  Plasma plasma(setup.domain, setup.problem, setup.bodies);
  CHECK(plasma.store().tiling.cells_per_tile() == (device_is_host ? 8 : 2));
  plasma.push(phi);
  plasma.finish_step();
  check_sources(setup, plasma, phi);
}

TEST_CASE("A pass whose movers outgrow their buffer loses none") {
  const Setup setup(deck, {"grid={cells: [64, 16, 16], size: [64, 16, 16]}", "species.a.particles_per_cell=2",
                           "species.b.particles_per_cell=1", "time.dt=0.1", "electric_field=[3000, 0, 0]"});
  const Vector phi = random_potential(setup.domain);
  Plasma plasma(setup.domain, setup.problem, setup.bodies);
  plasma.push(phi);
  plasma.finish_step();
  CHECK(double(plasma.leavers()) >
        PlasmaSizes(setup.problem, setup.domain.block().cells, 0, Tiling::most_cells).movers);
  CHECK(plasma.count(0) + plasma.count(1) == 3 * 64 * 16 * 16);
  check_sources(setup, plasma, phi);
}

TEST_CASE("An impact far from its conductor's points is still tallied") {
  Setup setup(deck, {"conductors.plate={box: {low: [3, 1, 1], high: [6, 4, 5]}, potential: 0}", "output.fields_every=1",
                     "grid.size=[9, 5, 6]"});
  setup.bodies.set.points.resize(1);
  setup.bodies.set.shares.total = 1;
  Plasma plasma(setup.domain, setup.problem, setup.bodies);
  plasma.push(setup.domain.field("zero"), zeros<double>("potentials", 1));
  plasma.finish_step();
  const std::int64_t absorbed =
      plasma.take_counts()[plasma.ledger().entry(0, Ledger::absorbed_by(conductor_target(0)))];
  CHECK(absorbed > 20);
  CHECK(plasma.find<SurfaceCurrents>()->take()[0] == double(absorbed));
}

TEST_CASE("The Gauss shift moves down the gradient, by at most a quarter cell") {
  const Setup setup(deck);
  const Block& block = setup.domain.block();
  const Vector psi = random_potential(setup.domain);
  Plasma plasma(setup.domain, setup.problem, setup.bodies);
  const Species& kind = setup.problem.species[0].particle;
  std::vector<Particle> expected = particles_in(plasma.store(), 0);
  const std::vector<double> potential = to_host(psi);
  for (Particle& particle : expected) {
    Real3 move = -1.5 * kind.charge / kind.mass * (gradient_at(block, potential, particle.x) / block.mesh.h);
    for (double& distance : move) distance = std::clamp(distance, -0.25, 0.25);
    particle.x = block.mesh.wrapped(particle.x + move);
  }
  plasma.shift(psi, 1.5, setup.problem.deposit);
  CHECK(relative_difference(sorted(particles_in(plasma.store(), 0)), sorted(expected)) < 1e-13);
  check_sources(setup, plasma, psi);
}

TEST_CASE("What lost and entering particles book keeps the node charge equal to the particles'") {
  const Setup setup(deck, {"walls={x: {potential: 0, particles: open}}", "electric_field=[0, 0, 0]"});
  Plasma plasma(setup.domain, setup.problem, setup.bodies);
  const auto total_charge = [&] {
    return double(plasma.count(0)) * setup.problem.species[0].particle.charge +
           double(plasma.count(1)) * setup.problem.species[1].particle.charge;
  };
  const double before = total_charge();
  plasma.push(setup.domain.field("zero"));
  plasma.finish_step();
  const Vector change = setup.domain.field("change");
  plasma.take_booked_charge(change);
  CHECK(plasma.take_counts()[plasma.ledger().entry(0, Ledger::absorbed_by(high_wall(0)))] > 0);
  CHECK(sum(change) == Approx(total_charge() - before).margin(1e-9));

  // All of it lies on the walls that the particles crossed, however fast they were.
  const std::vector<double> values = to_host(change);
  const Block& block = setup.domain.block();
  for_each_index({{1, 0, 0}, {9, 5, 6}}, [&](const Int3& node) { CHECK(values[block.layout(node)] == 0); });
}

}  // namespace tuisku::test
