#include "src/deck/data/magnets.hpp"

#include <algorithm>

namespace tuisku {
namespace {

/// These two are over μ0.
Real3 field_of(const Dipole& dipole, const Real3& x, double core) {
  const Real3 arm = x - dipole.center;
  const double r = std::max(norm(arm), core);
  return (1 / (4 * pi * r * r * r)) * ((3 * dot(dipole.moment, arm) / (r * r)) * arm - dipole.moment);
}

Real3 field_of(const Coil& coil, const Real3& x, double core) {
  const Real3 axis = unit(coil.axis), arm = x - coil.center;
  const double z = dot(arm, axis), a = coil.radius, r = norm(arm - z * axis);
  // The squares of the distances to the wire's nearest and furthest points.
  const double near = std::max((a - r) * (a - r) + z * z, std::pow(std::min(core, a / 2), 2)),
               far = std::max((a + r) * (a + r) + z * z, near);
  const double modulus = std::sqrt(1 - near / far), first = std::comp_ellint_1(modulus),
               second = std::comp_ellint_2(modulus), scale = coil.current / (2 * pi * std::sqrt(far));
  const Real3 along = (scale * (first + (a * a - r * r - z * z) / near * second)) * axis;
  if (r * r < 1e-10 * far) return along;  // the next line would be rounding alone
  return along + (scale * z / (r * r) * ((near + far) / 2 / near * second - first)) * (arm - z * axis);
}

}  // namespace

double FieldMap::Component::at(const Real3& x) const {
  Real3 place = (x - first) / spacing;
  for (int a = 0; a < 3; ++a) place[a] = std::clamp(place[a], 0.0, count[a] - 1.0);
  const Int3 low = cell_of(place);
  double sum = 0;
  for_each_index({{}, {2, 2, 2}}, [&](const Int3& up) {
    double weight = 1;
    for (int a = 0; a < 3; ++a) weight *= 1 - std::abs(low[a] + up[a] - place[a]);
    if (weight > 0) sum += weight * values[dot(low + up, stride)];
  });
  return sum;
}

Real3 FieldMap::at(const Real3& x) const {
  const double r = std::hypot(x[0], x[1]);
  const Real3 place = is_cylindrical ? Real3{r, 0, x[2]} : x,
              b{components[0].at(place), components[1].at(place), components[2].at(place)};
  if (!is_cylindrical) return b;
  const double cosine = r > 0 ? x[0] / r : 0, sine = r > 0 ? x[1] / r : 0;
  return {b[0] * cosine - b[1] * sine, b[0] * sine + b[1] * cosine, b[2]};
}

Real3 AppliedField::at(const Real3& x) const {
  Real3 sum = uniform;
  for (const Dipole& dipole : magnets.dipoles) sum = sum + permeability * field_of(dipole, x, core);
  for (const Coil& coil : magnets.coils) sum = sum + permeability * field_of(coil, x, core);
  for (const FieldMap& map : maps) sum = sum + map.at(x);
  return sum;
}

}  // namespace tuisku
