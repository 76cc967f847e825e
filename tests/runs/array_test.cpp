// Arrays of equal bodies, whose C is block-diagonal.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

const std::string array_deck = R"(
units: normalized
grid: {cells: [20, 10, 20], size: [20, 10, 20]}
walls: {x: {potential: 0, particles: open}, y: {particles: reflect}}
time: {dt: 1, steps: 6}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 4}
  ions: {charge: 1, mass: 25, density: 1, temperature: 1, particles_per_cell: 4}
solver: {tolerance: 1.0e-11, gauss_every: 4}
)";

// Its corners are exact in binary, so that its copies have the same points however they are made.
std::string grain(const std::string& name, int x, int z, const std::string& potential) {
  return fmt::format("conductors.{}={{box: {{low: [{}, 3.25, {}], high: [{}, 6.75, {}]}}, potential: {}}}", name,
                     x + 1.25, z + 4.5, x + 5.5, z + 8.75, potential);
}

}  // namespace

TEST_CASE("An array gives the history of its copies listed one by one, on any ranks", "[ranks]") {
  const std::string potential = GENERATE("2", "floating"), wired = "{relative_to: a}";
  const Table array = run(array_deck, {"array=[2, 1, 2]", grain("a", 0, 0, potential)});
  const Table listed =
      run(array_deck,
          {grain("a", 0, 0, potential), grain("b", 10, 0, wired), grain("c", 0, 10, wired), grain("d", 10, 10, wired)},
          Communicator(MPI_COMM_SELF));
  for (const char* column : {"field_energy", "kinetic_energy", "electrons.count", "a.potential"})
    CHECK(relative_difference(array[column], listed[column]) < 1e-9);
  for (const std::string quantity : {".charge", ".current.electrons"}) {
    double total = 0;
    for (const char* name : {"a", "b", "c", "d"}) total += listed[name + quantity].back();
    CHECK(array["a" + quantity].back() == Approx(total).epsilon(1e-9));
  }
}

TEST_CASE("An array's iterations stop growing with its width, from zero in a vacuum") {
  const auto iterations = [](int n) {
    return run(array_deck,
               {"species={}", "time.steps=1", "solver.tolerance=1.0e-8", "walls={x: &w {potential: 0}, y: *w, z: *w}",
                fmt::format("grid={{cells: [{0}, {0}, {0}], size: [{0}, {0}, {0}]}}", 8 * n),
                fmt::format("array=[{0}, {0}, {0}]", n),
                "conductors.s={sphere: {center: [4, 4, 4], radius: 2.4}, potential: 1}"})
        .largest("iterations");
  };
  CHECK(iterations(4) <= iterations(2) + 2);
  CHECK(iterations(12) <= iterations(4) + 1);
}

TEST_CASE("An array that cannot be laid out is refused") {
  CHECK_THROWS_WITH(Setup(array_deck, {"array=[3, 1, 1]"}), mentions("array: cannot divide the 20 cells along x"));
  CHECK_THROWS_WITH(Setup(array_deck, {"array=[2, 1, 1]", grain("a", 6, 0, "1")}),
                    mentions("edge of the array's first unit cell along x"));
}

}  // namespace tuisku::test
