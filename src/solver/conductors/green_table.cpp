// G(n) − G(0) is the mean of (Π cos n_a θ_a − 1) / λ(θ) over the modes θ, with λ the eigenvalues of L. That is finite
// in any dimension. The constant G(0) then joins the table to the continuum at the table's edge.
#include "src/solver/conductors/green_table.hpp"

namespace tuisku {
namespace {

constexpr double near_cells = 6;
constexpr double longest_reach = 96;  // cells along any axis

struct Quadrature {
  std::vector<double> angle, weight;
};

/// The midpoint rule in t with θ = t − sin t, which crowds the points toward the integrand's kink at zero.
Quadrature quadrature(bool flat, int extent) {
  if (flat) return {{0}, {1}};
  const int points = 2 * extent + 32;
  Quadrature rule;
  for (int n = 0; n < points; ++n) {
    const double t = pi * (n + 0.5) / points;
    rule.angle.push_back(t - std::sin(t));
    rule.weight.push_back((1 - std::cos(t)) / points);
  }
  return rule;
}

/// Replaces the modes along one axis by offsets 0 … outputs − 1.
std::vector<double> cosine_transform(const std::vector<double>& in, Int3& extent, int axis, const Quadrature& rule,
                                     int outputs) {
  const Int3 from = extent;
  extent[axis] = outputs;
  std::vector<double> factor;
  for (int n = 0; n < outputs; ++n)
    for (int k = 0; k < from[axis]; ++k) factor.push_back(rule.weight[k] * std::cos(n * rule.angle[k]));
  std::vector<double> out(product(extent));
  for_each_index({{}, extent}, [&](Int3 at) {
    double& total = out[ravel(at, extent)];
    const double* row = &factor[std::size_t(at[axis]) * from[axis]];
    for (at[axis] = 0; at[axis] < from[axis]; ++at[axis]) total += row[at[axis]] * in[ravel(at, from)];
  });
  return out;
}

}  // namespace

GreenTable make_green_table(const Mesh& mesh) {
  const Real3 edges = mesh.h * mesh.active();
  const int longest = int(std::max_element(edges.begin(), edges.end()) - edges.begin());
  double reach = near_cells * edges[longest];
  for (int a = 0; a < 3; ++a)
    if (!mesh.flat(a)) reach = std::min(reach, longest_reach * mesh.h[a]);

  Int3 table{}, extent{};
  std::array<Quadrature, 3> rules;
  for (int a = 0; a < 3; ++a) {
    table[a] = mesh.flat(a) ? 1 : int(reach / mesh.h[a]) + 3;
    rules[a] = quadrature(mesh.flat(a), table[a]);
    extent[a] = int(rules[a].angle.size());
  }
  std::vector<double> sums(product(extent));
  for_each_index({{}, extent}, [&](const Int3& mode) {
    Real3 sine{};
    for (int a = 0; a < 3; ++a) sine[a] = std::sin(rules[a].angle[mode[a]] / 2);
    sums[ravel(mode, extent)] = 1 / laplacian_symbol(mesh, sine * sine);
  });
  for (int a = 0; a < 3; ++a) sums = cosine_transform(sums, extent, a, rules[a], table[a]);

  Int3 edge{};
  edge[longest] = table[longest] - 1;
  const double shift = continuum_green(mesh, edge[longest] * mesh.h[longest]) - sums[ravel(edge, table)];
  for (double& sum : sums) sum += shift;
  const Array<double> on_device = to_device("tuisku::capacitance::green", sums);
  return {on_device, {mesh, table, on_device.data(), reach}};
}

}  // namespace tuisku
