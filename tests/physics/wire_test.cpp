#include "physics/wire.hpp"

#include "tests/support/catch.hpp"

namespace tuisku::test {
namespace {

/// Of radius 0.01, from z = 0 to 100.
WireShape needle(double way_in = 0) { return {{0, 0, 1}, 100, 0.01, 0, 0, {way_in, way_in}, 3, 1, 4, 0}; }

template <class Potential>
Real3 slope_of(Potential potential, const Real3& x) {
  constexpr double step = 1e-6;
  Real3 slope{};
  for (int a = 0; a < 3; ++a) {
    Real3 apart{};
    apart[a] = step;
    slope[a] = (potential(x + apart) - potential(x - apart)) / (2 * step);
  }
  return slope;
}

}  // namespace

TEST_CASE("A segment's potential is the sum of its charges', beside it and past its ends") {
  const Real3 x = GENERATE(Real3{0.3, 0.1, 50}, Real3{0.05, 0, 0.2}, Real3{1, -2, 103}, Real3{0.02, 0, -0.5});
  constexpr int pieces = 100'000;
  double sum = 0;
  for (int n = 0; n < pieces; ++n) sum += 100.0 / pieces / (4 * pi * norm(x - Real3{0, 0, (n + 0.5) * 100 / pieces}));
  CHECK(needle().field(x).potential == Approx(sum).epsilon(1e-6));
}

TEST_CASE("What a wire adds to the field is the gradient of what it adds to the potential") {
  const double height = GENERATE(-0.4, 0.3, 30.0, 99.0), distance = GENERATE(0.1, 1.0, 2.0);
  const NearbyWire wire{{-distance, 0, -height}, {0.5, -0.1, 0.2, 0.03, 0.1, 0.02, -0.04, 0.01}, 0, 0};
  const Real3 h{1, 1.5, 2}, p{0.4, 0.1, 0.05};
  const auto field = [&](const Real3& x) {
    const double charges[]{1, 3, 2, -1};
    WireField sum;
    sum.add(needle(), wire, charges, x / h, h);
    return sum;
  };
  const Real3 expected = slope_of([&](const Real3& x) { return field(x).potential; }, p * h);
  CHECK(norm(expected) > 0.01);
  CHECK(norm(field(p * h).gradient - expected) < 1e-7);
}

TEST_CASE("A particle that is bound across a wire comes from afar only if it has just passed an end") {
  const auto is_from_afar = [](const WireShape& wire, double z, double along) {
    return wire.is_from_afar({0.01, 0, z}, {-1, 0, along}, 1.5, {10, 0.1});
  };
  CHECK(is_from_afar(needle(), 2, 1));
  CHECK(is_from_afar(needle(), 98, -1));
  CHECK(is_from_afar(needle(), 2, 0.65));  // within the blur
  CHECK_FALSE(is_from_afar(needle(), 2, 0.6));
  CHECK_FALSE(is_from_afar(needle(), 2, -1));
  CHECK_FALSE(is_from_afar(needle(), 50, 1));
  CHECK_FALSE(is_from_afar(needle(never), 2, 1));
  CHECK(needle(never).is_from_afar({0.01, 0, 50}, {-1.3, 0, 0}, 1.5, {10, 0.1}));
}

}  // namespace tuisku::test
