#include "physics/distributions.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"

namespace tuisku::test {

TEST_CASE("The normal quantile inverts the distribution, far into the tails") {
  for (const double p : {1e-12, 1e-4, 0.1, 0.5, 0.73, 1 - 1e-6})
    CHECK(normal_tail(-normal_quantile(p)) == Approx(p).epsilon(1e-9));
}

TEST_CASE("The flux through a wall and its speeds are those of the drifting Maxwellian") {
  const double thermal = 0.7, drift = GENERATE(-1.5, 0.0, 0.4, 9.0), step = 1e-4;
  double flux = 0, momentum = 0;
  for (int n = 0; n < 200'000; ++n) {
    const double v = (n + 0.5) * step, weight = v * normal_density((v - drift) / thermal) / thermal * step;
    flux += weight;
    momentum += v * weight;
  }
  CHECK(one_way_flux(thermal, drift) == Approx(flux).epsilon(1e-6));
  double mean = 0;
  for (int n = 0; n < 4000; ++n) mean += flux_quantile((n + 0.5) / 4000, thermal, drift) / 4000;
  CHECK(mean == Approx(momentum / flux).epsilon(1e-3));
}

TEST_CASE("A cold beam enters at its drift, and not at all against it") {
  CHECK(one_way_flux(0, 0.3) == 0.3);
  CHECK(flux_quantile(0.2, 0, 0.3) == 0.3);
  CHECK(one_way_flux(0, -0.3) == 0);
}

TEST_CASE("A kappa distribution is loaded and let in with its own density of speeds, with or against a drift") {
  const double kappa = GENERATE(1.8, 3.0, 40.0), drift = GENERATE(-1.0, 0.0, 2.0), thermal = 0.7, step = 1e-2;
  CAPTURE(kappa, drift);
  const Mesh mesh = mesh_of({1, 1, 1}, {1, 1, 1}, FieldWall::fixed, FieldWall::fixed, FieldWall::fixed);
  Population population{Random(3), 1, Loading::even, {thermal, 2, 2}, {drift, 0, 0}};
  population.kappa = Kappa::of(kappa);
  // Along one axis, and with the shares that are over a thermal speed past the drift and the wall.
  double all = 0, tail = 0, flux = 0, fast_flux = 0;
  for (int n = -400'000; n < 400'000; ++n) {
    const double w = (n + 0.5) * step, v = drift + thermal * w, density = std::pow(1 + w * w / (2 * kappa - 3), -kappa);
    all += density;
    tail += w > 1 ? density : 0;
    flux += std::max(v, 0.0) * density;
    fast_flux += v > std::max(drift, 0.0) + thermal ? v * density : 0;
  }
  CHECK(entries_per_face(population, mesh, 0) == Approx(flux / all).epsilon(1e-3));

  constexpr int samples = 40'000;
  double loaded = 0, entered = 0, fast = 0;
  const double share = trials_per_face(population, mesh, 0) / samples, noise = 4 * share * std::sqrt(samples) / 2;
  Random random(7);
  for (int n = 0; n < samples; ++n) {
    loaded += loaded_particle(population, mesh, {}, n).v[0] > drift + thermal ? 1.0 / samples : 0;
    const double scale = entering_scale(population, 0, random);
    if (scale == 0) continue;
    entered += share;
    fast += entering_particle(population, scale, mesh, 0, {}, random).v[0] > std::max(drift, 0.0) + thermal ? share : 0;
  }
  CHECK(loaded == Approx(tail / all).margin(0.006));
  CHECK(entered == Approx(flux / all).margin(noise));
  CHECK(fast == Approx(fast_flux / all).margin(noise));
}

TEST_CASE("Loading gives the drift, each axis's temperature and the perturbation") {
  const Loading loading = GENERATE(Loading::even, Loading::random, Loading::quiet);
  const Mesh mesh = mesh_of({8, 4, 1}, {1, 2, 1}, FieldWall::periodic, FieldWall::periodic, FieldWall::periodic);
  const Population population{Random(3), 4000, loading, {1, 2, 0.5}, {0.3, 0, -1}, 0.4, {1, -1, 0}};
  const double share = 1.0 / (32 * population.per_cell), noise = loading == Loading::quiet ? 2e-3 : 2e-2;
  Real3 mean{}, variance{};
  double wave = 0;
  for_each_index({{}, mesh.cells}, [&](const Int3& cell) {
    for (int n = 0; n < population.per_cell; ++n) {
      const auto [x, v] = loaded_particle(population, mesh, cell, n);
      mean = mean + share * v;
      variance = variance + share * ((v - population.drift) * (v - population.drift));
      wave += 2 * share * std::cos(2 * pi * (x[0] / 8 - x[1] / 4));
    }
  });
  for (int a = 0; a < 3; ++a) {
    CHECK(mean[a] == Approx(population.drift[a]).margin(noise));
    CHECK(std::sqrt(variance[a]) == Approx(population.thermal_speed[a]).epsilon(noise));
  }
  CHECK(wave == Approx(0.4).margin(noise));
}

}  // namespace tuisku::test
