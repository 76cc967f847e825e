// The charge of wires thinner than a cell. Their currents are in inputs/validation.
#include <fmt/ranges.h>

#include <numeric>

#include "src/solver/matrix/dense_solve.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

const std::string vacuum = R"(
units: normalized
grid: {cells: [18, 18, 18], size: [18, 18, 18], origin: [-9, -9, -9]}
walls: {x: {potential: 0}, y: {potential: 0}}
time: {dt: 1, steps: 0}
)";

std::string wire(const Real3& from, const Real3& to, double radius, const std::string& potential = "1") {
  return fmt::format("conductors.wire={{wire: {{from: [{}], to: [{}], radius: {}}}, potential: {}}}",
                     fmt::join(from, ", "), fmt::join(to, ", "), radius, potential);
}

/// Of a wire through the centre of a grounded sphere, by the method of moments with images.
double capacitance_in_sphere(double length, double radius, double sphere) {
  constexpr int pieces = 40;
  const double piece = length / pieces;
  std::vector<double> potentials, charges(pieces, 1);
  for (int i = 0; i < pieces; ++i) {
    for (int j = 0; j < pieces; ++j) {
      const double apart = (i - j) * piece, x = (i + 0.5) * piece - length / 2, y = (j + 0.5) * piece - length / 2;
      const double own = (std::asinh((apart + piece / 2) / radius) - std::asinh((apart - piece / 2) / radius)) / piece;
      potentials.push_back((own - sphere / (sphere * sphere - x * y)) / (4 * pi));
    }
  }
  solve_dense(potentials, pieces, pieces, charges);
  return std::reduce(charges.begin(), charges.end());
}

}  // namespace

TEST_CASE("A wire in a tube has the coaxial capacitance at any radius and place, in 2D and 3D") {
  const double radius = GENERATE(0.001, 0.1, 0.11, 0.45, 0.99);
  const auto [x, y, layers] = GENERATE(std::tuple(0.0, 0.0, 1), std::tuple(0.5, 0.5, 1), std::tuple(0.5, 0.13, 2));
  CAPTURE(radius, x, y, layers);
  const Table table =
      run(vacuum, {fmt::format("grid.cells=[18, 18, {}]", layers), "grid.size=[18, 18, 2]",
                   wire({x, y, -10}, {x, y, 9}, radius),
                   fmt::format("conductors.tube={{cylinder: {{from: [{0}, {1}, -10], to: [{0}, {1}, 9], radius: 7}}, "
                               "potential: 0}}",
                               x, y)});
  CHECK(table["wire.charge"][0] == Approx(2 * 2 * pi / std::log(7 / radius)).epsilon(0.01));
}

TEST_CASE("A wire with free ends has its capacitance in any direction") {
  const auto [direction, radius] = GENERATE(std::pair(Real3{0, 0, 1}, 0.01), std::pair(Real3{1, 1, 1}, 0.01),
                                            std::pair(Real3{0.3, -0.5, 0.8}, 0.15));
  CAPTURE(direction, radius);
  const Real3 end = 5.5 * unit(direction);
  const Table table = run(vacuum, {wire(-1 * end, end, radius),
                                   "conductors.shield={sphere: {center: [0, 0, 0], radius: 8}, potential: 0}"});
  CHECK(table["wire.charge"][0] == Approx(capacitance_in_sphere(11, radius, 8)).epsilon(0.02));
}

TEST_CASE("A boom adds to its body's charge, and only its part outside the body is exposed") {
  const std::string body = "conductors.body={sphere: {center: [0, 0, -3], radius: 3}, potential: 1}";
  const Overrides with_boom{body, wire({0, 0, -2}, {0, 0, 6}, 0.01, "{relative_to: body}")};
  const Table both = run(vacuum, with_boom);
  const double alone = run(vacuum, {body})["body.charge"][0];
  CHECK(both["body.charge"][0] < alone);
  CHECK(both["body.charge"][0] + both["wire.charge"][0] > 1.03 * alone);

  Overrides in_plasma = with_boom;
  in_plasma.emplace_back("species.e={model: boltzmann, charge: -1, mass: 1, density: 1, temperature: 1}");
  in_plasma.emplace_back("conductors.sheet={disc: {center: [5, 0, 3], normal: [1, 0.2, 0], radius: 3}, potential: 0}");
  const Setup setup(vacuum, in_plasma);
  CHECK(setup.bodies.areas[0] == Approx(4 * pi * 9).epsilon(0.01));
  CHECK(setup.bodies.areas[1] == Approx(pi * 0.01 * (2 * 6 + 0.01)));
  CHECK(setup.bodies.areas[2] == Approx(2 * pi * 9).epsilon(0.02));
}

TEST_CASE("A wire that cannot be simulated is refused, with the cause") {
  const auto refuses = [](const Overrides& overrides, const std::string& cause) {
    CHECK_THROWS_WITH(Setup(vacuum, overrides), Catch::Contains(cause));
  };
  refuses({wire({0, 0, 0}, {0, 0, 0}, 0.01)}, "the same point");
  refuses({wire({0, 0, 0}, {0, 0.5, 0}, 0.01)}, "only 0.5 cells of its length");
  refuses({wire({20, 0, 0}, {20, 5, 0}, 0.01)}, "outside the box");
  refuses({wire({8.5, 0, 0}, {8.5, 5, 0}, 0.01)}, "within a cell of the wall x_high");
  refuses({wire({0, 0, 0}, {9, 0, 0}, 0.01, "floating")}, "floats, and touches the wall");
  refuses({"grid.cells=[18, 18, 1]", wire({0, 0, 0}, {5, 0, 0}, 0.01)}, "direction of its flat axis");
  refuses({wire({0, 0, 0}, {1, 2, 6}, 0.01), "conductors.b={sphere: {center: [0, 0, 0], radius: 3}, potential: 0}"},
          "crosses that of 'wire'");
}

}  // namespace tuisku::test
