#include "physics/far_inflow.hpp"

#include "tests/support/catch.hpp"

namespace tuisku::test {
namespace {

/// Per unit density.
struct Inflow {
  double flux = 0, energy = 0, momentum = 0;
};

Inflow inflow_through(const Population& population, const Real3& radial, double gain, double trials = 200'000) {
  const FarFace face{population, {0, -1, 0}, radial, gain, trials, 1e9, Random(std::uint64_t(trials))};
  Inflow sums;
  int count = 0;
  face.for_each([&](const Real3& v, Random& /*random*/) {
    ++count;
    sums.energy += dot(v, v) / 2 / trials;
    sums.momentum -= v[1] / trials;
  });
  CHECK(count == face.count());
  sums.flux = count / trials;
  return sums;
}

Population plasma(double thermal_speed, const Real3& drift) {
  return {Random(1), 1, Loading::even, thermal_speed * Real3{1, 1, 1}, drift};
}

}  // namespace

TEST_CASE("A Maxwellian comes through a far wall with Liouville's flux and energy, by its formula or along orbits") {
  const double depth = GENERATE(-1.0, 0.0, 0.5, 8.0), drift = GENERATE(0.0, 1e-9), thermal = 0.6;
  const Real3 radial = GENERATE(Real3{0, 1, 0}, unit({0.9, 1, -0.8}));
  CAPTURE(depth, drift, radial);
  const Inflow found = inflow_through(plasma(thermal, {drift, 0, 0}), radial, depth * thermal * thermal, 600'000);
  const double flux = thermal / std::sqrt(2 * pi) * (depth > 0 ? 1 + depth : std::exp(depth));
  CHECK(found.flux == Approx(flux).epsilon(0.015));
  const double energy = depth > 0 ? (2 + 2 * depth + depth * depth) / (1 + depth) : 2;
  CHECK(found.energy / found.flux == Approx(energy * thermal * thermal).epsilon(0.015));
}

TEST_CASE("A sphere of far walls gathers a cold beam from the orbital-motion limit's cross section") {
  constexpr int bands = 400;
  const double gain = GENERATE(-0.2, 0.0, 3.0);
  double flux = 0;
  for (int band = 0; band < bands; ++band) {  // the face stays, and the beam turns
    const double cosine = 2 * (band + 0.5) / bands - 1;
    flux += inflow_through(plasma(0, {std::sqrt(1 - cosine * cosine), cosine, 0}), {0, 1, 0}, gain, 2000 + band).flux;
  }
  CHECK(4 * flux / bands == Approx(1 + 2 * gain).epsilon(0.015));
}

TEST_CASE("A kappa distribution comes through a far wall with the flux of the orbital-motion limit") {
  const double kappa = GENERATE(2.5, 6.0), depth = GENERATE(-1.5, 4.0);
  Population population = plasma(1, {});
  population.kappa = Kappa::of(kappa);
  const double thermal = std::sqrt((kappa - 1.5) / (2 * pi)) * std::tgamma(kappa - 1) / std::tgamma(kappa - 0.5);
  const double factor =
      depth > 0 ? 1 + depth * (kappa - 1) / (kappa - 1.5) : std::pow(1 - depth / (kappa - 1.5), 1 - kappa);
  CHECK(inflow_through(population, unit({0.3, 1, 0}), depth).flux == Approx(thermal * factor).epsilon(0.02));
}

}  // namespace tuisku::test
