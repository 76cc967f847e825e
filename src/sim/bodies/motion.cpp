#include "src/sim/bodies/motion.hpp"

#include <fmt/format.h>

#include "src/deck/validity/scales.hpp"

namespace tuisku {
namespace {

/// Whether a conductor joins its own image along an axis. A current then flows in it, and no voltage builds up.
bool is_endless(const Bounds& bounds, const Mesh& mesh, int axis) {
  return mesh.periodic(axis) && (mesh.flat(axis) || bounds.high[axis] - bounds.low[axis] > mesh.size()[axis] - 1e-6);
}

}  // namespace

std::vector<MotionalPotential> motional_potentials(const Settings& deck, const Problem& problem, const Bodies& bodies) {
  std::vector<MotionalPotential> all;
  const Mesh& mesh = problem.mesh;
  for (int c = 0; c < int(deck.conductors.size()) && deck.electric_field != Real3{}; ++c) {
    int root = c;
    while (const std::optional<int> other = deck.conductors[root].relative_to) root = *other;
    MotionalPotential& own = all.emplace_back();
    own.centre = bodies.bounds[c].centre() / mesh.h;
    for (int a = 0; a < 3; ++a) {
      if (is_endless(bodies.bounds[c], mesh, a)) continue;
      own.slope[a] = deck.electric_field[a] / problem.units.electric_field() * mesh.h[a];
      if (mesh.periodic(a) || problem.lattice.count[a] > 1) own.period[a] = problem.lattice.period(mesh)[a];
    }
    own.at_centre = dot(own.slope, own.centre - bodies.bounds[root].centre() / mesh.h);
  }
  return all;
}

std::optional<Warning> motion_warning(const Settings& deck, const Problem& problem, const Bodies& bodies) {
  constexpr double most = 0.1;  // of a temperature, and so of a repelled current
  const double volts = plasma_volts(deck);
  if (bodies.bounds.empty() || volts == 0) return std::nullopt;
  const Mesh& mesh = problem.mesh;
  const Real3 size = mesh.size() * mesh.active();
  const Bounds all = bodies.extent();
  Real3 extent{}, left_out{};
  for (int a = 0; a < 3; ++a) {
    extent[a] = std::max(0.0, std::min(all.high[a], size[a]) - std::max(all.low[a], 0.0));
    const auto is_shorted = [&](const Bounds& own) {
      const auto is_plane = [&](int wall) { return !mesh.periodic(a) && !problem.walls.is_open(wall); };
      return is_endless(own, mesh, a) || (own.low[a] < 1e-6 && is_plane(low_wall(a))) ||
             (own.high[a] > size[a] - 1e-6 && is_plane(high_wall(a)));
    };
    if (problem.lattice.count[a] > 1)
      left_out[a] = size[a];
    else if (std::any_of(bodies.bounds.begin(), bodies.bounds.end(), is_shorted))
      left_out[a] = extent[a];
  }
  const auto test = [&](const Real3& field, const Real3& lengths, const char* what) -> std::optional<Warning> {
    double voltage = 0;
    for (int a = 0; a < 3; ++a) voltage += std::abs(field[a]) * lengths[a] * problem.units.length;
    if (voltage <= most * volts) return std::nullopt;
    return Warning{"motion", voltage / volts, most,
                   fmt::format("the electric_field, or the flow across the magnetic_field, puts {:.3g} kT/e across the "
                               "conductors, and above {} their currents are wrong {}",
                               voltage / volts, most, what)};
  };
  const Real3 motional = deck.motional_field();
  for (const auto& warning :
       {test(motional != Real3{} ? deck.electric_field - motional : Real3{}, extent,
             "unless that field is −u × B; leave electric_field out"),
        test(deck.has_boltzmann() ? deck.electric_field : Real3{}, extent,
             "beside Boltzmann species; use 'model: kinetic'"),
        test(deck.electric_field, left_out,
             "in an array, or if they reach a wall or their own image along it; model the whole body")})
    if (warning) return warning;
  return std::nullopt;
}

}  // namespace tuisku
