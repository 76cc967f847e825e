#include "physics/drag.hpp"

#include "tests/support/catch.hpp"

namespace tuisku::test {
namespace {

/// By small steps along the orbit, which starts far enough away to count as straight.
double impulse_by_steps(const CoulombShell& shell, double speed, double miss) {
  Real3 x{-1e7, miss, 0}, v{speed, 0, 0};
  const auto pull = [&] { return shell.strength / std::pow(norm(x), 3) * x; };
  double impulse = 0;
  while (norm(x) > shell.body && (norm(x) < shell.outer || dot(x, v) < 0)) {
    const double time = 1e-4 * norm(x) / (norm(v) + speed);
    x = x + time / 2 * v;
    v = v + time * pull();
    if (norm(x) > shell.inner && norm(x) < shell.outer) impulse -= time * pull()[0];
    x = x + time / 2 * v;
  }
  return impulse;
}

}  // namespace

TEST_CASE("An orbit's impulse within a shell is that of its path, attracted, repelled or absorbed") {
  const double strength = GENERATE(-4.0, 2.0), miss = GENERATE(1.0, 4.0, 12.0, 30.0);
  CAPTURE(strength, miss);
  const CoulombShell shell{strength, 1, 8, 40};
  CHECK(shell.impulse(1, miss) == Approx(impulse_by_steps(shell, 1, miss)).epsilon(0.005).margin(2e-4));
}

TEST_CASE("Weak deflections give Chandrasekhar's friction at any drift") {
  const CoulombShell shell{-1e-5, 1e-9, 1, 50};
  const double drift = GENERATE(1e-5, 0.3, 1.0, 3.0, 2000.0), x = drift / std::sqrt(2.0);
  CAPTURE(drift);
  const double slower = std::erf(x) - 2 * x / std::sqrt(pi) * std::exp(-x * x);
  CHECK(shell.drag(drift, 1) / (4 * pi * std::pow(shell.strength / drift, 2) * std::log(50) * slower) ==
        Approx(1).epsilon(0.02));
}

}  // namespace tuisku::test
